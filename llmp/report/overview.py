"""A rota, rounds or a trip: its tables, and the map of its routes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from llmp.report.gantt import COLOURS
from llmp.report.markup import tag
from llmp.scheduling.shared.overview import Overview, RouteMap, Table

_WIDTH, _HEIGHT, _MARGIN = 640, 400, 44
_MOST_PLACES_NAMED = 40


def overview(shown: Overview) -> Iterator[Element]:
    if shown.route_map and shown.route_map.places:
        yield from _map(shown.route_map)
    for table in shown.tables:
        if table.title:
            yield tag("h3", table.title)
        yield _table(table)


def _table(table: Table) -> Element:
    """In a grid whose few values repeat, as a rota's shifts do, each value has its colour."""
    cells = [cell for row in table.rows for cell in row[1:] if cell[:1].isalpha()]
    repeated = [each for each in dict.fromkeys(cells) if cells.count(each) > 1] if len(set(cells)) < 20 else []
    is_grid = len(table.headings) > 5 and len(repeated) <= COLOURS
    styles = {value: f".shift.c{index}" for index, value in enumerate(sorted(repeated))} if is_grid else {}
    rows = [
        tag("tr", tag("th", first, scope="row"), [tag("td", tag(f"span{styles.get(c, '')}", c)) for c in rest])
        for first, *rest in table.rows
    ]
    heading = tag("thead", tag("tr", [tag("th", name) for name in table.headings]))
    return tag("div.wide", tag("table.grid" + ".coloured" * bool(styles), heading, tag("tbody", rows)), tabindex=0)


def _map(routes: RouteMap) -> Iterator[Element]:
    easts, norths = zip(*routes.places.values(), strict=True)
    wide, high = max(easts) - min(easts), max(norths) - min(norths)
    zoom = min((_WIDTH - 2 * _MARGIN) / (wide or 1e-9), (_HEIGHT - 2 * _MARGIN) / (high or 1e-9))
    points = {
        name: (round(_WIDTH / 2 + (east - min(easts) - wide / 2) * zoom), round(_MARGIN + (max(norths) - north) * zoom))
        for name, (east, north) in routes.places.items()
    }
    colours = {vehicle: f"c{index % COLOURS}" for index, vehicle in enumerate(routes.routes)}
    lines = [
        tag(
            f"polyline.{colours[vehicle]}",
            tag("title", f"{vehicle}: {' → '.join(stops)}"),
            points=" ".join("{},{}".format(*points[stop]) for stop in stops if stop in points),
        )
        for vehicle, stops in routes.routes.items()
    ]
    marks = []
    for name, (x, y) in points.items():
        is_depot = name in routes.depots
        marks.append(tag("circle.depot" if is_depot else "circle", tag("title", name), cx=x, cy=y, r=4 + 3 * is_depot))
        if is_depot or len(points) <= _MOST_PLACES_NAMED:
            marks.append(tag("text", name, x=x, y=y - 11))
    box = f"0 0 {_WIDTH} {round(high * zoom) + 2 * _MARGIN}"
    yield tag("svg.map", lines, marks, viewBox=box, role="img", aria_label="The routes. The tables say the same.")
    yield tag("p.legend", [tag("span", tag(f"i.key.{colour}"), vehicle) for vehicle, colour in colours.items()])
