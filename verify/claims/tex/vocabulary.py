"""What LaTeX's commands mean in a formula."""

from __future__ import annotations


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varXi varPi varSigma varPhi varPsi "
    "varOmega ell imath jmath hbar aleph"
)
#: What each accent or font adds to a letter's name.
DECORATIONS = {
    command: ending
    for ending, names in {
        "hat": "hat widehat",
        "bar": "bar overline widebar",
        "tilde": "tilde widetilde",
        "check": "check widecheck",
        "dot": "dot",
        "ddot": "ddot",
        "breve": "breve",
        "ring": "mathring",
        "under": "underline underbar",
        "vec": "vec overrightarrow",
        "bold": "mathbf boldsymbol bm pmb bold mathbold mathbfit symbf",
        "cal": "mathcal",
        "scr": "mathscr",
        "frak": "mathfrak",
        "bb": "mathbb mathds mathbbm Bbb",
        "sf": "mathsf",
        "tt": "mathtt",
    }.items()
    for command in commands(names)
}
FONTS = ("bold", "cal", "scr", "frak", "bb", "sf", "tt")
UPRIGHT = commands("mathrm operatorname mathit mathnormal operatornamewithlimits")
TEXT = commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
#: Old switches, which last to the end of their group.
SWITCHES = {
    "\\bf": "\\mathbf",
    "\\cal": "\\mathcal",
    "\\rm": "\\mathrm",
    "\\sf": "\\mathsf",
    "\\it": "\\mathit",
}
SPACES = commands(
    ", ; : ! > / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "qedhere qed allowdisplaybreaks displaybreak allowbreak nobreak thinspace medspace thickspace enspace "
    "enskip negthinspace negmedspace negthickspace hfill relax protect xspace mathstrut strut small "
    "footnotesize scriptsize tiny normalsize large Large par noindent centering boldmath unboldmath "
    "delimsize middle nonscript thickmuskip medmuskip thinmuskip begingroup endgroup numberthis "
    "IEEEnonumber"
) | {" ", "~", "\\ ", "$"}
#: Commands that print nothing of their arguments, with the number of those.
INVISIBLE = {
    **dict.fromkeys(commands("hspace vspace mspace phantom hphantom vphantom color tag footnote"), 1),
    **dict.fromkeys(commands("stepcounter refstepcounter ding todo marginpar noalign tikzmark"), 1),
    **dict.fromkeys(commands("addtocounter setlength rule"), 2),
}
#: Commands that print their last argument as it is, with the number of arguments before it.
TRANSPARENT = {
    **dict.fromkeys(
        commands("ensuremath mathop mathrel mathbin mathord mathopen mathclose mathinner boxed"), 0
    ),
    **dict.fromkeys(commands("smash smashoperator mathclap mathllap mathrlap lefteqn hiderel shoveleft"), 0),
    **dict.fromkeys(commands("shoveright cancel bcancel mathpunct substack cramped Aboxed mathsmaller"), 0),
    **dict.fromkeys(commands("textcolor colorbox raisebox scalebox"), 1),
    "\\resizebox": 2,
}
REFERENCES = commands("ref eqref cref Cref autoref labelcref vref")
CITATIONS = commands("cite citep citet citealp parencite textcite")
SIZES = {
    **dict.fromkeys(commands("left mleft bigl Bigl biggl Biggl"), "open"),
    **dict.fromkeys(commands("right mright bigr Bigr biggr Biggr"), "close"),
    **dict.fromkeys(commands("big Big bigg Bigg bigm Bigm biggm Biggm"), ""),
}
#: The one spelling that the parser knows, for each other one.
SYNONYMS = {
    command: usual
    for usual, names in {
        "\\le": "leq leqslant leqq",
        "\\ge": "geq geqslant geqq",
        "\\ne": "neq",
        "<": "lt",
        ">": "gt",
        "\\preceq": "preccurlyeq",
        "\\succeq": "succcurlyeq",
        ":=": "coloneqq coloneq triangleq defeq eqdef doteq Coloneqq colonequals",
        "=:": "eqqcolon eqcolon equalscolon",
        ":": "colon vcentcolon",
        "\\frac": "dfrac tfrac cfrac nicefrac sfrac",
        "\\binom": "dbinom tbinom",
        "\\dots": "ldots cdots dotsc dotsb dotsm hdots",
        "\\quad": "qquad",
        "\\top": "intercal",
        "*": "ast",
        "\\log": "ln",
        "\\to": "rightarrow longrightarrow",
        "\\implies": "Rightarrow Longrightarrow",
        "\\iff": "Leftrightarrow Longleftrightarrow",
        "\\impliedby": "Leftarrow Longleftarrow",
        "\\wedge": "land",
        "\\vee": "lor",
        "\\{": "lbrace",
        "\\}": "rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "|": "vert lvert rvert",
        "\\|": "Vert lVert rVert",
        "\\\\": "cr newline",
    }.items()
    for command in commands(names)
}
#: The relations that the claim language has.
RELATIONS = {
    "=": "==",
    "\\le": "<=",
    "\\ge": ">=",
    "<": "<",
    ">": ">",
    "\\ne": "!=",
    "\\preceq": "<=",
    "\\succeq": ">=",
    "\\prec": "<",
    "\\succ": ">",
    ":=": "==",
    "=:": "==",
}
#: Relations that make a link, but one that the claim language cannot state.
LOOSE_RELATIONS = commands("approx sim simeq lesssim gtrsim asymp propto ll gg equiv lessapprox cong") | {
    "?="
}
OTHER_RELATIONS = commands(
    "in notin subset subseteq supset supseteq to mapsto gets leftarrow perp xrightarrow"
)
BRACKETS = {
    "(": ")",
    "[": "]",
    "\\{": "\\}",
    "{": "}",
    "\\langle": "\\rangle",
    "\\lfloor": "\\rfloor",
    "\\lceil": "\\rceil",
}
#: Functions that may be written without brackets, by their LaTeX name.
FUNCTIONS = {
    **{
        name: name
        for name in ["exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det", "sign", "erf", "diag"]
    },
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "ln": "log",
    "sgn": "sign",
    "Diag": "diag",
    **dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace"),
    **dict.fromkeys(("Var", "var", "V_bb"), "variance"),
}
OPERATORS = commands("exp log sin cos tan sinh cosh tanh det arcsin arccos arctan min max sup inf lim Pr")
#: Words that are one name even when typed as bare letters before a bracket.
WORDS = frozenset((*FUNCTIONS, "min", "max", "Pr", "KL", "Cov", "prox", "proj"))
