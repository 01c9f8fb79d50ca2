"""Checks that includes run one way between the folders, and that only a domain's own subfolders
know it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

COMMON = {"base", "model"}
BELOW_EXPERIMENT = COMMON | {
    "planning",
    "proto",
    "world",
    "agent",
    "coordinator",
    "results",
    "viewer",
}
MAY_USE: dict[str, set[str]] = {
    "base": set(),
    "model": {"base"},
    "planning": COMMON,
    "proto": COMMON,
    "world": COMMON | {"proto"},
    "agent": COMMON | {"planning", "proto"},
    "coordinator": COMMON | {"planning", "proto"},
    "results": COMMON | {"proto"},
    "viewer": COMMON | {"proto", "results"},
    "experiment": BELOW_EXPERIMENT,
    "launch": BELOW_EXPERIMENT | {"experiment"},
    "python": BELOW_EXPERIMENT | {"experiment", "launch"},
}
# Each registers itself in launch/NAME/NAME.cpp.
DOMAINS = {path.stem for path in Path("launch").glob("*/*.cpp") if path.stem == path.parent.name}
WITHOUT_DOMAINS = {"base", "proto", "results", "experiment"}
# Something has to list the domains.
LISTS = {"launch/builtin_registry.cpp"}


def breaches(source: Path) -> Iterator[str]:
    layer = source.parts[0]
    own = DOMAINS & set(source.parts)
    if own and layer in WITHOUT_DOMAINS:
        yield f"{source}: {layer}/ holds nothing of a domain"
    for domain in DOMAINS - own:
        # As a namespace, as a name, or as the table of a key.
        if re.search(rf'\b{domain}::|"{domain}[".]', source.read_text()):
            yield f"{source}: only the subfolders of {domain} may name it"
    for name in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
        used = Path(name).parts
        if used[0] in MAY_USE and used[0] not in MAY_USE[layer] | {layer}:
            yield f"{source}: {layer}/ may not include {name}"
        if DOMAINS & set(used) - set(source.parts) and str(source) not in LISTS:
            yield f"{source}: only that domain's subfolders may include {name}"


def main() -> int:
    sources = [path for layer in MAY_USE for path in Path(layer).rglob("*")]
    found = [line for path in sources if path.suffix in (".h", ".cpp") for line in breaches(path)]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
