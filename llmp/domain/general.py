"""The statements that every domain takes, besides those of its own `domain.toml`."""

from llmp.domain.forms import Form, parse_templates

SAME_NAME = Form("same_name", parse_templates(["{name:object} is another name for {other:object}"]), is_general=True)
DIFFERENT = Form("different", parse_templates(["{name:object} and {other:object} are different"]), is_general=True)
NAME_FORMS = (SAME_NAME, DIFFERENT)
