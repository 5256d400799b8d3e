"""Builds workbooks from raw XML, for what a library would not write."""

import zipfile

KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def text(value):
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def row(*cells):
    return "<row>" + "".join(cell if cell.startswith("<") else text(cell) for cell in cells) + "</row>"


def save(path, rows="", strings="", sheet=None, method=zipfile.ZIP_DEFLATED):
    def relations(*pairs):
        items = (f'<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{target}"/>' for kind, target in pairs)
        return f"<Relationships>{''.join(items)}</Relationships>"

    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("_rels/.rels", relations(("officeDocument", "xl/book.xml")))
        archive.writestr("xl/_rels/book.xml.rels", relations(("worksheet", "/xl/s.xml"), ("sharedStrings", "t.xml")))
        archive.writestr("xl/book.xml", '<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>')
        archive.writestr("xl/t.xml", f"<sst>{strings}</sst>")
        archive.writestr("xl/s.xml", sheet or f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
