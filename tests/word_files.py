"""Short ways to write Word files in tests."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
BOLD = "<w:b/>"
UNDER = '<w:u w:val="single"/>'
MARK = '<w:highlight w:val="cyan"/>'
TYPED_TAG = '<w:b/><w:sz w:val="26"/>'


def run(text, look=""):
    pieces = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return f"<w:r><w:rPr>{look}</w:rPr>{pieces}</w:r>"


def para(*runs, style="", properties=""):
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    content = "".join(each if each.startswith("<w:") else run(each) for each in runs)
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{content}</w:p>"


def marked(text, look=MARK + UNDER):
    """Runs in which the words in {braces} have the look."""
    return "".join(run(piece, look * (n % 2)) for n, piece in enumerate(re.split("[{}]", text)))


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(*body, styles=""):
    return zipped(
        {
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>",
        }
    )
