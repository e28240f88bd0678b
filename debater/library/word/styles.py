"""How text looks once Word's defaults, styles and direct formatting are added up."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from debater.library.word.archive import Element, W

TAG_LEVEL = 4

_OFF = {"0", "false", "off", "none", "nil"}
_MATTERS = {W + name for name in ("rStyle", "b", "u", "bdr", "highlight", "shd", "sz")}
_DEEPEST_INHERITANCE = 20
_LEVELS = {"pocket": 1, "hat": 2, "block": 3, "tag": 4, "tags": 4, "analytic": 4, "analytics": 4} | {
    f"heading{level}": level for level in range(1, TAG_LEVEL + 1)
}
_CITE_STYLES = {"style13ptbold", "cite", "stylestylebold12pt", "authordate", "citeschar"}
# Files from other tools name Verbatim's styles without defining them.
_UNDEFINED: dict[str, dict[str, Any]] = {
    "styleunderline": {"underline": True},
    "underline": {"underline": True},
    "styleboldunderline": {"underline": True},
    "emphasis": {"underline": True, "bold": True},
    "style13ptbold": {"bold": True, "size": 13},
}


class RunLook(NamedTuple):
    """What matters of a run's formatting."""

    bold: bool = False
    underline: bool = False
    boxed: bool = False
    marker: bool = False
    shaded: bool = False
    size: float = 11
    cite_style: bool = False
    emphasis_style: bool = False
    grey_marker: bool = False
    grey_shade: bool = False
    after_stop: bool = False
    """It comes straight after a mark that says where the speaker stopped."""

    @property
    def highlight(self) -> bool:
        return self.marker or self.shaded

    @property
    def coloured(self) -> bool:
        """Highlighted, and not in the grey that keeps another team's highlighting in sight."""
        return not self.grey_marker if self.marker else self.shaded and not self.grey_shade

    @property
    def emphasis(self) -> bool:
        """Bold alone is not emphasis: articles bring bold subheadings with them."""
        return (self.bold or self.boxed) and (self.underline or self.highlight or self.emphasis_style)


@dataclass(frozen=True)
class Style:
    """A style with all that it inherits."""

    names: frozenset[str]
    """Its own id, name and aliases, in lower case without spaces."""
    level: int
    """1 to 3 for a pocket, hat or block, 4 for a tag, and 0 for other text."""
    look: dict[str, Any]


class Styles:
    """A document's styles."""

    def __init__(self, root: Element | None) -> None:
        defined = [] if root is None else root.findall(W + "style")
        self._defined = {style.get(W + "styleId", ""): style for style in defined}
        self._resolved: dict[str, Style] = {}
        self._looks: dict[tuple[object, ...], RunLook] = {}
        usual = (each for each in defined if each.get(W + "type") == "paragraph" and each.get(W + "default"))
        self._usual = next((each.get(W + "styleId", "") for each in usual), "")
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._defaults = _formatting(defaults)

    def of_paragraph(self, properties: Element | None) -> Style:
        style = self._style(value(properties, "pStyle") or self._usual)
        level = _outline_level(properties)
        return style if level is None else Style(style.names, level, style.look)

    def look(self, paragraph: Style, properties: Element | None) -> RunLook:
        """How a run with these properties looks in this paragraph."""
        settings = (
            () if properties is None else [(c.tag, *c.items()) for c in properties if c.tag in _MATTERS]
        )
        key = (paragraph.names, *settings)
        if key not in self._looks:
            self._looks[key] = self._look(paragraph, properties)
        return self._looks[key]

    def _look(self, paragraph: Style, properties: Element | None) -> RunLook:
        look = self._defaults | paragraph.look
        if name := value(properties, "rStyle"):
            style = self._style(name)
            look |= style.look
            look["cite_style"] = not style.names.isdisjoint(_CITE_STYLES)
            look["emphasis_style"] = "emphasis" in style.names
            if "hyperlink" in style.names:
                # A link's underline came with the web page: the debater did not choose those words.
                look["underline"] = False
        return RunLook(**look | _formatting(properties))

    def _style(self, name: str) -> Style:
        if name not in self._resolved:
            chain: list[Element] = []
            parent = name
            while parent in self._defined and len(chain) < _DEEPEST_INHERITANCE:
                chain.append(self._defined[parent])
                parent = value(chain[-1], "basedOn")
            level, look = _LEVELS.get(_plain(name), 0), {} if chain else _UNDEFINED.get(_plain(name), {})
            for element in reversed(chain):
                look = look | _formatting(element.find(W + "rPr"))
                level = _level(element, level)
            self._resolved[name] = Style(
                _names(chain[0]) if chain else frozenset({_plain(name)}), level, look
            )
        return self._resolved[name]


def value(parent: Element | None, child: str) -> str:
    """The value of a property, or "" if it is not set."""
    found = None if parent is None else parent.find(W + child)
    return "" if found is None else found.get(W + "val", "")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _names(style: Element) -> frozenset[str]:
    names = f"{style.get(W + 'styleId', '')},{value(style, 'name')},{value(style, 'aliases')}"
    return frozenset(map(_plain, names.split(",")))


def _level(style: Element, inherited: int) -> int:
    # Aliases are not trusted here: after years of pasting, every heading has "Tag" among them.
    for name in (style.get(W + "styleId", ""), value(style, "name").split(",")[0]):
        if _plain(name) in _LEVELS:
            return _LEVELS[_plain(name)]
    level = _outline_level(style.find(W + "pPr"))
    return inherited if level is None else level


def _outline_level(properties: Element | None) -> int | None:
    level = value(properties, "outlineLvl")
    return {"0": 1, "1": 2, "2": 3, "3": TAG_LEVEL}.get(level, 0) if level else None


def _formatting(properties: Element | None) -> dict[str, Any]:
    look: dict[str, Any] = {}
    for child in () if properties is None else properties:
        setting = child.get(W + "val", "").lower()
        match str(child.tag).removeprefix(W):
            case "b":
                look["bold"] = setting not in _OFF
            case "u" if setting or not child.attrib:
                look["underline"] = setting not in _OFF
            case "bdr":
                look["boxed"] = setting not in _OFF
            case "highlight":
                look["marker"] = setting not in _OFF and setting != "white"
                look["grey_marker"] = setting in ("lightgray", "darkgray")
            case "shd":
                fill = child.get(W + ("color" if setting == "solid" else "fill"), "")
                look["shaded"] = setting != "nil" and _is_marker_colour(fill)
                look["grey_shade"] = look["shaded"] and _is_grey(fill)
            case "sz" if re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", setting):
                look["size"] = float(setting) / 2
    return look


def _is_grey(fill: str) -> bool:
    channels = bytes.fromhex(fill)
    return max(channels) - min(channels) < 0x10


def _is_marker_colour(fill: str) -> bool:
    """Whether a debater chose this shade. White, near-white and dark ones are a pasted page's background."""
    if not re.fullmatch(r"[0-9a-fA-F]{6}", fill):
        return False
    channels = bytes.fromhex(fill)
    return min(channels) < 0xE0 and max(channels) > 0x60
