"""Chinese, where each character counts as a word."""

from llmp.language.lexicons.lexicon import Lexicon, phrases, words

CHINESE = Lexicon(
    conjunctions=words("和"),
    copulas=words("在"),
    pronouns=words("它 他 她"),
    speaker=words("我"),
    pointers=words("它 他 她"),
    list_joints=words("和 与 及 跟"),
    exceptions=words("除"),
    modals=words("必 须 得 别 准 许 才"),
    particles=words("在 把 是 都"),
    neutral=words("的 了 是 在 有 和 与 及 也 就 请 我 们 你 个 这 那 一 吧 呢 吗 啊 着 里 把"),
    negations=words("不 没 别 无 勿 未"),
    marked=words("都 每 除 只 先 后 前 再 又 才 或 另 其 半 倍 已 原"),
    directions=words("从 到 往 给"),
    totals=words("都 各"),
    introductions=words("有"),
    wishes=words("要 想 请 把 需 望 标 终"),
    present=words("现 从 目 初"),
    additions=words("也 还"),
    yes=words("是 对 好 可以"),
    no=words("不 不是 否"),
    retractions=phrases("其实, 不对, 改成, 改为, 更正, 说错"),
    asides=phrases(
        """
        怎 么 样 如 何 安 排 最 少 快 短 早 步 数 骤 多 久 长 时 间 分 钟 能 可 以 全
        部 都 做 完 成 工 要 需 几 越 好 尽 量 帮 忙 问 谢 计 划 方 案 总 共 用
        """
    ),
)

DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"两": 2, "〇": 0}
POWERS = {"十": 10, "百": 100, "千": 1000}
