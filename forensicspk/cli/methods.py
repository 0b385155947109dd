"""`forensicspk methods`."""

import click

from forensicspk.cli.common import print_rows


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List the methods, or show one with its options."""
    from forensicspk.engine.catalogue import describe_method, list_methods

    if name is None:
        print_rows((method.name, method.summary) for method in list_methods())
        return
    method = describe_method(name)
    options = [
        (
            option.name,
            f"{option.explanation}\n{' | '.join(option.choices) or 'A number'}; default {option.default}.",
        )
        for option in method.options
    ]
    print_rows([(method.name, method.summary), *options, *(("Source", cited) for cited in method.citations)])
