"""Keeps the code of Jinja templates, which dbt would generate anew for each compile of each test.

Only the code is shared, as by Jinja's own bytecode cache. Each template is still rendered in its own context.
"""

from __future__ import annotations

from types import CodeType
from typing import Any

from jinja2 import Undefined

# A test is compiled again soon after its draft, and many share the text of a macro call or an argument.
MAX_KEPT = 2048

kept: dict[tuple[type, str], CodeType] = {}


def compile_once(original: Any, environment: Any, source: Any, *args: Any, **kwargs: Any) -> Any:
    # As it parses, dbt gives each environment an Undefined of its own. Any others of one type are alike.
    if args or kwargs or not isinstance(source, str) or environment.undefined is not Undefined:
        return original(environment, source, *args, **kwargs)
    key = (type(environment), source)
    if (code := kept.get(key)) is None:
        code = original(environment, source)
        if len(kept) >= MAX_KEPT:
            kept.clear()
        kept[key] = code
    return code
