"""Check with Python's own parser that two documents hold the same values at the same paths, in any namespace."""

import re
import sys
from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from xml.etree import ElementTree


def meaning(text):
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
        return Decimal(text)
    return datetime.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z?", text) else text


def collect(element, path, values):
    for name, value in element.attrib.items():
        if value.strip() and "XMLSchema-instance" not in name:
            values[f"{path}/@{name.split('}')[-1]}"].append(meaning(value))
    if element.text and element.text.strip():
        values[path].append(meaning(element.text))
    for child in element:
        collect(child, f"{path}/{child.tag.split('}')[-1]}", values)
    return values


first, second = (collect(ElementTree.parse(file).getroot(), "", defaultdict(list)) for file in sys.argv[1:])
differences = [(path, first[path], second[path]) for path in {*first, *second} if first[path] != second[path]]
assert first and not differences, (sys.argv[1], differences)
