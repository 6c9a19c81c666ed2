"""Seeded random claims beyond numbers. Each law is true, or true only of some of the terms that fill it."""

import re
from functools import cache

from . import mutants

SORTS = {"integers": "n m k j", "vectors": "u v w p", "matrices": "A B C", "functions": "f h", "sets": "K"}
SORTS |= {"random": "X Y Z W"}
#: What may stand for $r and the like. Letters that share a list are drawn apart.
_FILLERS = {
    "rs": "x; x; y; y; 0; 1; 2; (-1); (1/2); (x + y); (x - 1); (x*y); (x**2); (1/x); abs(y); (-x); sqrt(x)",
    "ab": "a[k]; a[k]; a[k]; b[k]; b[k]; a[k + 1]; a[n]; k; x; 1; (a[k]**2); (a[k]*b[k]); (1/a[k]); "
    "abs(b[k]); (a[k] - b[k]); (x*a[k]); (1/k); ((-1)**k); a[n - k]; (x**k); "
    "sum(a[j], j, 1, k); indicator(a[k] > 0)",
    "lh": "0; 1; 1; 2; n; n; n; m; (n + 1); (n - 1); (-1)",
    "UV": "u; u; v; v; w; (u + v); (u - v); (x*u); (-v); (v/2); (0*u)",
    "MN": "A; A; A; B; B; B; C; transpose(A); (A*B); (B*A); (A + B); (x*A); (A + I); inv(A); (A**2); "
    "outer(u, v); outer(u, u); (transpose(B)*B); (A - transpose(A)); diag(u); (-B)",
    "XY": "X; X; X; Y; Y; Y; Z; (X + Y); (X*Y); (X**2); (x*X); abs(Y); (1/X); (-X); (X - expect(X)); "
    "indicator(X > 0); expect_at(X, n); max(X, Y); (Y + 1)",
    "PQ": "X > 0; X > 0; Y > 0; X >= x; X == Y; X < Y; abs(X) <= 1; X + Y >= 1; not Y > 0; 1/X > 0",
    "gq": "t; 1; (t**2); (1/t); (1/t**2); (1/(t - 1)); (1/(t - x)**2); (1/sqrt(t)); (1/sqrt(abs(t))); "
    "exp(-t); (1/(1 + t**2)); (t/(1 + t**2)); log(t); abs(t); sign(t); (t**x); exp(-x*t); (t*exp(-t**2)); "
    "(1/t**3); (1/(t**2 - 1)); (1/(t*(t + 1))); (t/t); exp(-t**2); tan(t); (1/(1 + t))",
    "c": "0; 0; 1; (-1); (-2); x; 2; (-oo); (1/2)",
    "d": "1; 1; 2; oo; oo; 0; x; 3; (-1)",
    "ez": "(1/k); (1/k**2); (x**k); ((1/2)**k); ((-1)**k); ((-1)**k/k); (1/(k*(k + 1))); (k**x); (k*x**k); "
    "1; (1/(k - 2)**2); (x**k/factorial(k)); (k/(k + 1)); (1/sqrt(k)); exp(-x*k); (1/(k + x)**2); 0",
    "v": "0; 0; 1; 1; 2; (-1); (-2); (1/2); oo; log(2); (1/x); (1/(1 - x)); (1/(x + 1)); pi; x",
    "R": "<=; <=; >=; >=; ==; ==; <; >",
    "F": "f(x); f(x); f(y); f(x + y); f(f(x)); h(x); f(0); grad(f, x); f(1/x); f(x)*h(y)",
}
LAWS = {
    "sequences": """
sum($a + $b, k, $l, $h) == sum($a, k, $l, $h) + sum($b, k, $l, $h)
sum($r*$a, k, $l, $h) == $r*sum($a, k, $l, $h)
forall($a <= $b, k, $l, $h) |- sum($a, k, $l, $h) <= sum($b, k, $l, $h)
$l <= $h; forall($a < $b, k, $l, $h) |- sum($a, k, $l, $h) < sum($b, k, $l, $h)
$l <= $h + 1 |- sum(a[k + 1] - a[k], k, $l, $h) == a[$h + 1] - a[$l]
$l <= $h |- sum($r, k, $l, $h) == ($h - $l + 1)*$r
1 <= m <= n |- sum($a, k, 1, n) == sum($a, k, 1, m) + sum($a, k, m + 1, n)
forall($a >= 0, k, 1, n); 0 <= m <= n |- sum($a, k, 1, m) <= sum($a, k, 1, n)
sum($a*$b, k, 1, n)**2 <= sum($a**2, k, 1, n)*sum($b**2, k, 1, n)
abs(sum($a, k, $l, $h)) <= sum(abs($a), k, $l, $h)
sum(a[k], k, $l, $h) == sum(a[k + 1], k, $l - 1, $h - 1)
sum(sum(a[k]*b[j], j, 1, $h), k, 1, $l) == sum(a[k], k, 1, $l)*sum(b[k], k, 1, $h)
n >= 1 |- sum($a, k, 1, n) <= n*max_over($a, k, 1, n)
$l <= m <= $h |- min_over(a[k], k, $l, $h) <= a[m]
forall($a > 0, k, $l, $h) |- prod($a, k, $l, $h) > 0
forall($a > 0, k, 1, n) |- log(prod($a, k, 1, n)) == sum(log($a), k, 1, n)
n >= 0; $r >= 0; forall(a[k + 1] <= $r*a[k], k, 0, n - 1) |- a[n] <= $r**n*a[0]
n >= 0; forall(a[k + 1] $R a[k] + $b, k, 0, n - 1) |- a[n] $R a[0] + sum($b, k, 0, n - 1)
0 <= m <= n; forall(a[k + 1] <= a[k], k, 0, n - 1) |- a[n] <= a[m]
norm(sum(a[k]*$U, k, 1, n)) <= sum(abs(a[k]), k, 1, n)*norm($U)
""",
    "quantifiers": """
$l <= m <= $h; forall(a[k] $R $r, k, $l, $h) |- a[m] $R $r
$l <= $h; forall($a $R $r, k, $l, $h) |- exists($a $R $r, k, $l, $h)
exists($a > $r, k, $l, $h) |- not forall($a <= $r, k, $l, $h)
exists($a > 0, k, 1, n) |- max_over($a, k, 1, n) > 0
forall(exists(a[j] >= a[k], j, 1, n), k, 1, n) |- exists(forall(a[j] >= a[k], k, 1, n), j, 1, n)
forall(f(t) $R t, t) |- f($r) $R $r
forall(f(t) >= 0, t, t > $s); $r > $s |- f($r) >= 0
forall(t > $r, t, t > $s) |- $s >= $r
forall(implies(t > $r, t**2 > $r**2), t)
forall(x*t**2 + y $R 0, t) |- $r $R 0
implies($r > 0, log($r) <= $r - 1) and implies($s != 0, $s/$s == 1)
$r == $s |- f($r) == f($s)
$F $R $r; $r $R $s |- $F $R $s
sup($g, t, $c < t < $d) $R $v
inf($g, t, t > 0) $R $v
""",
    "functions": """
convex(f); differentiable(f) |- f($V) >= f($U) + dot(grad(f, $U), $V - $U)
smooth(f, L) |- f($V) <= f($U) + dot(grad(f, $U), $V - $U) + L*norm($V - $U)**2/2
smooth(f, L); 0 < x <= 1/L |- f(u - x*grad(f, u)) <= f(u) - x*norm(grad(f, u))**2/2
convex(f); 0 <= x <= 1 |- f(x*$U + (1 - x)*$V) <= x*f($U) + (1 - x)*f($V)
convex(f); convex(h); x >= 0 |- convex(fun(f(t) + x*h(t), t))
strongly_convex(f, L); differentiable(f) |- dot(grad(f, $U) - grad(f, $V), $U - $V) >= L*norm($U - $V)**2
lipschitz(f, L) |- f($r) - f($s) <= L*abs($r - $s)
increasing(f); $r <= $s |- f($r) <= f($s)
convex(f); subgradient(w, f, $U) |- f($V) >= f($U) + dot(w, $V - $U)
convex(f); x > 0 |- norm(prox(f, $U, x) - prox(f, $V, x)) <= norm($U - $V)
differentiable(f); forall(f($U) <= f(p), p) |- norm(grad(f, $U)) == 0
norm(project(K, $U) - project(K, $V)) <= norm($U - $V)
$V in K |- dot($U - project(K, $U), $V - project(K, $U)) <= 0
$U in K; $V in K; 0 <= x <= 1 |- x*$U + (1 - x)*$V in K
$U in K |- project(K, $U) == $U
""",
    "matrices": """
$M*$N == $N*$M
transpose($M*$N) == transpose($N)*transpose($M)
($M + $N)**2 == $M**2 + $M*$N + $N*$M + $N**2
($M + $N)*($M - $N) == $M**2 - $N**2
det($M) != 0; det($N) != 0 |- inv($M*$N) == inv($N)*inv($M)
det($M) != 0 |- inv($M)*$M*$U == $U
det($M) != 0; $M*$U == $M*$V |- $U == $V
trace($M*$N*C) == trace(C*$M*$N)
det($M*$N) == det($N)*det($M)
det($r*$M) == $r*det($M)
symmetric($M) |- dot($U, $M*$V) == dot($M*$U, $V)
symmetric($M); symmetric($N) |- symmetric($M*$N + $N*$M)
psd($M) |- psd(transpose($N)*$M*$N)
psd($M); psd($N) |- trace($M*$N) >= 0
pd($M); $M <= $N |- inv($N) <= inv($M)
psd($M); $M <= $N |- $M**2 <= $N**2
$M <= $N |- dot($U, $M*$U) <= dot($U, $N*$U)
not $M <= $N |- $M > $N
psd($M) |- sqrt($M)*sqrt($M) == $M
symmetric($M) |- dot($U, $M*$U) <= eigmax($M)*norm($U)**2
norm($M*$U) <= opnorm($M)*norm($U)
opnorm($M) <= fronorm($M)
n >= 0 |- ($M*$N)**n == $M**n*$N**n
outer($U, $V)*w == dot($V, w)*$U
abs(dot($U, $V)) <= norm1($U)*norminf($V)
entry($M*$U, 1) == sum(entry($M, 1, k)*entry($U, k), k, 1, $h)
""",
    "analysis": """
integral($g, t, $c, $d) $R $v
integral($g, t, $c, $d) $R $v
integral($g**2, t, $c, $d) >= 0
integral($g, t, $c, $d) < oo
integral($g + $q, t, $c, $d) == integral($g, t, $c, $d) + integral($q, t, $c, $d)
integral($g, t, $c, $d) == integral($g, t, $c, $r) + integral($g, t, $r, $d)
integral($g, t, $c, $d) $R integral($q, t, $c, $d)
integral($g, t, -1, 1) == 0
sum($e, k, $l, oo) $R $v
sum($e, k, 1, oo) < oo
sum($e - $z, k, 1, oo) == sum($e, k, 1, oo) - sum($z, k, 1, oo)
sum($e, k, 1, n) <= sum($e, k, 1, oo)
limit($e, k, oo) $R $v
limit($e*$z, k, oo) == limit($e, k, oo)*limit($z, k, oo)
limit(a[k], k, oo) == $r |- limit(1/a[k], k, oo) == 1/$r
gamma($r + 1) == $r*gamma($r)
binomial($h + 1, $l + 1) == binomial($h, $l) + binomial($h, $l + 1)
lambertw($r)*exp(lambertw($r)) == $r
""",
    "probability": """
expect($X + $r*$Y) == expect($X) + $r*expect($Y)
independent($X, $Y) |- expect($X*$Y) == expect($X)*expect($Y)
independent($X, $Y) |- variance($X + $Y) == variance($X) + variance($Y)
independent(X, Y) |- independent($X, $Y)
independent(X, Y); independent(X, Z) |- independent(X, Y + Z)
independent(X, Y) |- prob($P and $Q) == prob($P)*prob($Q)
$X $R $Y |- expect($X) $R expect($Y)
expect($X) $R 0 |- $X $R 0
expect($X)**2 <= expect($X**2)
expect($X*$Y)**2 <= expect($X**2)*expect($Y**2)
$X >= 0; $r > 0 |- prob($X >= $r) <= expect($X)/$r
$r > 0 |- prob(abs($X - expect($X)) >= $r) <= variance($X)/$r**2
prob($P or $Q) <= prob($P) + prob($Q)
$P or $Q |- prob($P) == 1 or prob($Q) == 1
implies($P, $Q) |- prob($P) <= prob($Q)
expect(expect_at($X, $h)) == expect($X)
m <= n |- expect_at(expect_at($X, n), m) == expect_at($X, m)
known($X, n) |- expect_at($X*$Y, n) == $X*expect_at($Y, n)
known(X, m); m <= n |- known($X, n)
known($X, n); expect_at($Y, n) == 0 |- expect($X*$Y) == 0
convex(f) |- f(expect($X)) <= expect(f($X))
bernoulli(X, x) |- variance($X) == x*(1 - x)
0 <= $X <= 1 |- subgaussian($X, 1/2)
independent(W[k], k, 1, n) |- variance(sum(W[k], k, 1, n)) == sum(variance(W[k]), k, 1, n)
iid(W[k], k, 1, n); 1 <= m <= n |- expect(W[m]) == expect(W[1])
prob(exists(W[k] > $r, k, 1, n)) <= sum(prob(W[k] > $r), k, 1, n)
uniform(X, 0, 1) |- expect($X) $R $r
expect(piecewise((expect(a[floor(X)]), $P), $r)) $R $s
implies($P, expect($X) $R $Y)
""",
}
_DOMAINS = ["x > 0", "x >= 0", "x > 1", "0 < x < 1", "y > 0", "y != 0", "n >= 1", "n >= 0", "m >= 1"]


def words(text):
    return re.findall(r"[^\W\d]\w*", text)


def declared(table, sorts=SORTS):
    """The table with a sort for each name that it uses."""
    used = set(words(" ".join([table["show"], *table["given"]])))
    found = {key: [name for name in names.split() if name in used] for key, names in sorts.items()}
    return {key: names for key, names in found.items() if names} | table


def filled(rng, law, fillers=_FILLERS):
    @cache
    def filler(letter):
        return rng.choice(next(texts for key, texts in fillers.items() if letter in key).split("; "))

    return re.sub(r"\$(\w)", lambda match: filler(match[1]), law)


def sequent(text):
    """From "hypothesis; hypothesis |- conclusion"."""
    given, _, show = text.rpartition("|-")
    return {"given": [part.strip() for part in given.split(";") if part.strip()], "show": show.strip()}


_MARKS = {
    "sequences": r"\w\[|_over\(|(sum|prod)\(",
    "quantifiers": r"(forall|exists|implies|sup|inf)\(",
    "functions": r"'(functions|sets)'",
    "matrices": r"'(matrices|shapes)'|outer\(|entry\(|norm1",
    "analysis": r"integral\(|limit\(|sum\([^']*oo|gamma\(|binomial\(|lambertw\(",
    "probability": r"'(random|laws)'",
}


def of(table):
    """The theories that a claim speaks of."""
    text = str({key: value for key, value in table.items() if value})
    return [theory for theory, mark in _MARKS.items() if re.search(mark, text)]


def random_claim(rng, theory=None):
    law = rng.choice(LAWS[theory or rng.choice(list(LAWS))].strip().splitlines())
    table = sequent(filled(rng, law))
    used = words(table["show"])
    table["given"] += [text for text in _DOMAINS if words(text)[0] in used and rng.random() < 0.2]
    return declared(mutants.mutated(rng, table) if rng.random() < 0.45 else table)
