#!/usr/bin/python3
"""Fails if a relative link in a Markdown file leads to no file or heading. Usage: check_links.py FILE_OR_FOLDER..."""

import re
import sys
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page: Path, link: str) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def main() -> None:
    pages = [page for path in map(Path, sys.argv[1:]) for page in (path.rglob("*.md") if path.is_dir() else [path])]
    links = [(page, link) for page in pages
             for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", prose(page)))]
    if not links:
        sys.exit("there is no link to check")
    if broken := [f"{page}: {link} is broken" for page, link in links if not leads_somewhere(page, link)]:
        sys.exit("\n".join(broken))
    print(f"{len(links)} links in {len(pages)} pages")


if __name__ == "__main__":
    main()
