"""Copies a model's tokenizer and chat template into a GGUF file."""

from pathlib import Path
from typing import Any

import gguf

from llmp.errors import UnavailableError
from llmp.llm.checkpoint import read_settings

# SmolLM3's own template holds today's date, which would spoil a saved prompt prefix every midnight. This one turns
# thinking off and writes past replies just as it opens a new one, so a growing conversation is never processed again.
# As in the original, the system message has no end mark.
_SMOLLM3_TEMPLATE = (
    r"{{- '<|im_start|>system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n' -}}"
    r"{{- '## Custom Instructions\n\n' -}}"
    r"{%- if messages[0].role != 'system' -%}{{- 'You are a helpful AI assistant.\n\n' -}}{%- endif -%}"
    r"{%- for message in messages -%}"
    r"{%- if message.role == 'system' -%}{{- message.content + '\n\n' -}}"
    r"{%- elif message.role == 'assistant' -%}"
    r"{{- '<|im_start|>assistant\n<think>\n\n</think>\n' + message.content + '<|im_end|>\n' -}}"
    r"{%- else -%}{{- '<|im_start|>user\n' + message.content + '<|im_end|>\n' -}}{%- endif -%}"
    r"{%- endfor -%}"
    r"{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\n<think>\n\n</think>\n' -}}{%- endif -%}"
)

_LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = read_settings(folder / "tokenizer.json")
    settings = read_settings(folder / "tokenizer_config.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_word_splitter(tokenizer, folder))

    tokens = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])

    end = settings["eos_token"]
    writer.add_eos_token_id(tokens.index(end if isinstance(end, str) else end["content"]))
    writer.add_bos_token_id(config["bos_token_id"])
    # A chat template writes the opening token itself, if its model has one.
    writer.add_add_bos_token(False)
    writer.add_chat_template(_chat_template(folder, config, settings))


def _word_splitter(tokenizer: dict[str, Any], folder: Path) -> str:
    """llama.cpp knows its ways of splitting text by name. The wrong one would quietly make the model worse."""
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    kinds = [step["type"] for step in steps]
    if kinds == ["Digits", "ByteLevel"]:
        return "smollm"
    if kinds == ["Split", "ByteLevel"] and steps[0]["pattern"].get("Regex") == _LLAMA3_WORDS:
        return "llama-bpe" if tokenizer["model"].get("ignore_merges") else "smaug-bpe"
    raise UnavailableError(f"llmp cannot convert the tokenizer in {folder}. Give a GGUF file of this model instead.")


def _chat_template(folder: Path, config: dict[str, Any], settings: dict[str, Any]) -> str:
    if config["model_type"] == "smollm3":
        return _SMOLLM3_TEMPLATE
    file = folder / "chat_template.jinja"
    template = file.read_text(encoding="utf-8-sig") if file.is_file() else settings.get("chat_template")
    if not isinstance(template, str):
        raise UnavailableError(f"The model in {folder} has no chat template. llmp needs an instruction-tuned model.")
    return template
