"""Random witnesses, as a report would store them. Few refute anything, and no search would propose them."""

from .theories import filled

_FILLERS = {
    "abc": "0; 0; 0; 1; 1; 1; 2; (-1); (-2); (1/2); 3; (-1/3)",
    "i": "0; 0; 1; 1; 2; 3; (-1)",
}
_SEQUENCES = ["$a", "$a*t", "$a/(t + 1)", "(1/2)**t", "$a + t**2", "(-1)**t", "1/t"]
_FUNCTIONS = ["$a*s", "$a*s**2 + $b*r", "abs(s - $a)", "max(s, 0)**2 + $a*r**2", "s*r", "exp(s)", "1/s"]
_FUNCTIONS += ["sign(s)", "s**3", "s*abs(s)", "$a", "(s - r)**2", "piecewise((s, s > 0), $a)"]
_IN_COINS = ["G", "H", "G", "G*H", "G + H", "2*G - 1", "$a*G + $b*H", "$a", "G + H + J", "J - G"]


class _Offer:
    def __init__(self, rng):
        self.rng, self.dimension = rng, rng.choice([1, 2, 2, 3])
        self.has_sources = rng.random() < 0.5

    def text(self, *options):
        return filled(self.rng, self.rng.choice(options), _FILLERS)

    def value(self, sort, texts):
        if sort.is_scalar:
            return self.text("$i") if sort.kind == "integer" and texts == ["$a"] else self.text(*texts)
        if sort.kind in ("vector", "matrix"):
            return self._array(len(sort.spaces), texts)
        if sort.kind == "set":
            kinds = [{"normal": self._array(1, texts), "level": self.text("$a")}]
            return self.rng.choice(
                [*kinds, {"from": self._array(1, ["0", "-1"]), "to": self._array(1, texts)}]
            )
        return self._sequence(sort, texts) if sort.parts[0].kind == "integer" else self._function(sort)

    def _array(self, order, texts):
        size = range(self.dimension)
        if order == 1:
            return [self.text(*texts) for _ in size]
        rows, form = [self._array(1, texts) for _ in size], self.rng.random()
        if form < 0.3:
            return [[" + ".join(f"({row[i]})*({row[j]})" for row in rows) for j in size] for i in size]
        return [[rows[min(i, j)][max(i, j)] for j in size] for i in size] if form < 0.6 else rows

    def _sequence(self, sort, texts):
        listed = self.rng.sample(range(-1, 4), self.rng.randint(0, 5))
        table = {str(index): self.value(sort.parts[1], texts) for index in listed}
        formula = {"at": "t", "is": self.value(sort.parts[1], _SEQUENCES if texts == ["$a"] else texts)}
        return table | formula if self.rng.random() < 0.85 else table

    def _function(self, sort):
        names = ["s", "r", "q"][: self.dimension if sort.parts[0].spaces else 1]
        body = self.text(*_FUNCTIONS)
        return {
            "of": names if sort.parts[0].spaces else "s",
            "is": body if names[1:] else body.replace("r", "s"),
        }

    def random(self, sort):
        if self.has_sources:
            return self.value(sort, _IN_COINS)
        return {"outcomes": [self.value(sort, ["$a"]) for _ in range(4)]}

    def space(self):
        if self.has_sources:
            seen = [{}, {"seen": self.text("$i")}, {"seen": self.text("$i")}]
            coins = {
                name: {"coin": [self.text("1/2", "1/2", "1/4")]} | self.rng.choice(seen) for name in "GHJ"
            }
            return {"the sources": coins}
        weights = self.rng.choice([["1/4"] * 4, ["1/8", "3/8", "1/8", "3/8"], ["1/2", "1/6", "1/6", "1/6"]])
        news = {str(self.rng.randint(0, 3)): [*labels] for labels in ("0011", "0101")}
        return {"the probabilities": weights, "the history": news}


def random_witness(rng, claim):
    offer = _Offer(rng)
    witness = {"the dimension": str(offer.dimension)} | (offer.space() if "random" in claim.ops else {})
    for v in claim.variables:
        witness[v.value] = offer.random(v.sort) if v.is_random else offer.value(v.sort, ["$a"])
    return witness
