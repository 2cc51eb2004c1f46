"""Keep dbt's variables, project flags and user settings from changing what filemart builds.

DBT_EMPTY or DBT_SAMPLE would thin the marts, and DBT_RESOURCE_TYPES would skip their tests. Each
release of dbt has more of them, so this lists the options that are safe, and ignores all others.
"""

from collections.abc import Sequence
from typing import Any

# By dbt's names. They choose the connection, tune the parser or the log, or make a build stricter.
ALLOWED = {
    *("profile", "target", "version_check"),
    *("partial_parse", "static_parser", "sqlparse", "maximum_seed_size_mib"),
    *("log_format_file", "log_file_max_bytes"),
    *("warn_error", "warn_error_options", "store_failures"),
    "send_anonymous_usage_stats",  # so that its variable can still turn reporting off
}


def pinned(arguments: Sequence[str]) -> dict[str, Any]:
    """Keyword arguments for dbtRunner.invoke that hold the other options at their defaults."""
    from click.core import ParameterSource
    from dbt.cli.main import cli

    name, *options = arguments
    command = cli.commands[name]
    # The variables stay set, since a project may read one of the same name with env_var().
    for option in (*cli.params, *command.params):
        if option.name not in ALLOWED:
            option.envvar = None
    if name != "build":
        return {}
    context = command.make_context(name, options)
    return {
        option: default
        for option, default in context.params.items()
        if context.get_parameter_source(option) == ParameterSource.DEFAULT
        and option not in ALLOWED
        and not option.startswith("deprecated_")  # dbt takes these from variables alone.
    }
