"""The venue record."""

from dataclasses import dataclass

from generation.venues.names import display_name
from generation.venues.prices import PriceBand, price_band
from generation.venues.ratings import is_poor


@dataclass(frozen=True, slots=True)
class Venue:
    """A place to eat or drink, with its values spelt as its file spells them."""

    name: str
    kind: str | None = None
    food: tuple[str, ...] = ()
    area: str | None = None
    price: str | None = None
    rating: str | None = None
    family_friendly: bool | None = None
    near: str | None = None
    address: str | None = None
    phone: str | None = None
    postcode: str | None = None
    url: str | None = None
    closed: bool = False

    def __post_init__(self) -> None:
        food: object = self.food
        if isinstance(food, str):
            object.__setattr__(self, "food", (food,))

    @property
    def display_name(self) -> str:
        return display_name(self.name)

    @property
    def price_band(self) -> PriceBand | None:
        return price_band(self.price) if self.price else None

    @property
    def poorly_rated(self) -> bool:
        return self.rating is not None and is_poor(self.rating)
