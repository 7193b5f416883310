"""How a checker reports a false claim, and the limit of what it proved."""

from enumerator.errors import HexhaustError
from enumerator.jsontype import Json
from enumerator.store.read import Run


def wrong(run: Run, table: str, fault: str) -> HexhaustError:
    return HexhaustError(f"{run.tables[table].location} is wrong: {fault}.")


def expect(run: Run, table: str, holds: object, fault: str) -> None:
    if not holds:
        raise wrong(run, table, fault)


def expect_summary(run: Run, truths: Json) -> None:
    for key, value in truths.items():
        if run.summary.get(key) != value:
            raise HexhaustError(
                f"manifest.json in {run.store.address} is wrong: {key} should be {value!s:.200}."
            )


def caveat(*boxes: Json) -> str:
    if boxes and all(box.get("real") for box in boxes):
        return f"This holds for {', '.join(box['name'] or box['box'] for box in boxes)}, as entered."
    return "This holds for the stored geometry, which is a reconstruction."
