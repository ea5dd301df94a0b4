# ruff: noqa: E501
"""Files, macros and markup as blocks."""

import json
import random

import pytest

from symbound.notes.source import read_document
from symbound.support.errors import InputError
from symbound.syntax.latex_tokens import spell


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.tex", others=None, macros=()):
        for file, content in {name: text, **(others or {})}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(content, encoding="utf-8")
        return read_document(tmp_path / name, [tmp_path / file for file in macros])

    return read


def displays(document):
    return [spell(block.tokens) for block in document.blocks if block.kind == "display"]


def outline(document):
    """The blocks on one line, without plain paragraph breaks."""
    shown = [(block.kind, spell(block.tokens) or block.text.strip()) for block in document.blocks]
    return " | ".join(f"{kind} {text}" for kind, text in shown if text)


def warnings(document):
    return [warning.partition(": ")[2] for warning in document.warnings]


TEX = [
    ("\\[ a = b % = c\n \\]\n% \\[ d = e \\]\n50\\% of $x = y$", ["a=b"]),
    (r"\begin{verbatim} \[ a \] \end{verbatim} \verb|$$| \lstinline{$ ls} \iffalse \[ c \] \fi \[ x \]", ["x"]),
    (r"\begin{document} \[ a \] \end{document} \[ c \]", ["a"]),
    (r"\[ a \] \endinput \[ c \]", ["a"]),
    (r"$a$$b$ $$c \text{ if $d$}$$", [r"c\text{if$d$}"]),
    (r"\[ a \\* b \\[2pt] c \\*[-.5\jot] d \\ [0, 1] \]", [r"a\\b\\c\\d\\[0,1]"]),
    (r"\[ \sec x \label{e} \tag{1} \]", [r"\secx\label{e}\tag{1}"]),
    # Definitions
    (r"\newcommand{\al}[1]{\begin{align}#1\end{align}} \al{a &= b}", [r"\begin{align}a&=b"]),
    (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \ee", [r"\begin{equation}a"]),
    (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a \end{eq}", [r"\begin{equation}a"]),
    (r"\NewEnviron{eq}{\[ \BODY \]} \begin{eq} a \end{eq} \excludecomment{old} \begin{old} \[ b \] \end{old}", ["a"]),
    (r"\begin{empheq}[box=\fbox]{align*} a \end{empheq}", [r"\begin{align*}a"]),
    (r"\newcommand\p[2][2]{(#2)^{#1}} \[ \p{a+b} = \p[3]c \]", ["(a+b)^{2}=(c)^{3}"]),
    (r"\let\root\sqrt \renewcommand{\sqrt}[1]{\root{#1}} \[ \sqrt a \]", [r"\sqrt{a}"]),
    (r"\providecommand\E{e} \def\a{1} \providecommand\a{2} \[ \E\a \]", ["e1"]),
    (r"\def\p(#1,#2){#2-#1} \def\[#1\]{$$#1$$} \[ \p(a,{b,c}) \]", ["{b,c}-a"]),
    ("\\def\\c{2}\n\n{\\def\\c{3} \\[\\c\\]} \\begin{proof}\\def\\c{4}\\end{proof} $\\def\\c{5}$ \\[\\c\\]", ["3", "2"]),
    (r"{\gdef\a{1} \global\let\b\a \begingroup \def\a{2} \endgroup} \[ \a\b \]", ["11"]),
    (r"\def\c{2} \edef\d{\c\noexpand\c} \def\c{3} \[ \d \]", ["23"]),
    (r"\makeatletter \let\log@old\log \def\a{\@ifstar{s}{\log@old}} \makeatother \[ \log \a* \a \]", [r"\logs\log"]),
    (r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi} \def\one#1{\expandafter\def\csname c#1\endcsname{[#1]}} \each AB\each \[ \cA\cB \]", ["[A][B]"]),
    (r"\NewDocumentCommand\f{s O{2} m e{_} d()}{\IfBooleanT{#1}{-}#3^#2\IfValueT{#4}{_#4}\IfNoValueF{#5}{[#5]}} \[ \f*a + \f[3]b_i(g(x)) \]", ["-a^2+b^3_i[g(x)]"]),
    (r"\DeclarePairedDelimiter\ceil{\lceil}{\rceil} \[ \ceil*{a} \ceil[\big]{b} \]", [r"\left\lceila\right\rceil\left\lceilb\right\rceil"]),
    (r"\DeclarePairedDelimiterXPP\p[2]{P}(){_0}{#1\delimsize|#2} \[ \p*{a}{b} \]", [r"P\left(a|b\right)_0"]),
    (r"\usepackage{physics} \[ \ln[2](x) \ln[y] \qty(a) \qty{b} \abs*{c} \]", [r"\ln^{2}(x)\ln[y](a)\left\{b\right\}\left|c\right|"]),
    (r"\usepackage{physics} \[ \dv{x} \dv[2]{f}{x} \pdv{f}{x} \]", [r"\frac{d}{dx}\frac{d^{2}f}{dx^{2}}\frac{\partialf}{\partialx}"]),
    # Conditionals
    (r"\newif\ifa \ifa \[1\] \ifx ab \else \fi \else \[2\] \fi \atrue \ifa \[3\] \else \[4\] \fi", ["2", "3"]),
    (r"\def\a{} \ifdefined\a \[1\] \fi \ifdefined\b \[2\] \fi \ifx\b\undefined \[3\] \fi \ifx\a\undefined \[4\] \fi", ["1", "3"]),
    (r"\def\a{\ifx\b\undefined 1\else 2\fi} \[ \a \]", ["1"]),
    (r"\def\a#1{\ifx\hfuzz#1\hfuzz 0\else#1\fi} \[ \a{} \a\alpha \]", [r"0\alpha"]),
    (r"\def\full{0} \ifnum\full=1 \[1\] \else \[2\] \fi", ["2"]),
    (r"\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{f}{f_#1}} \newtoggle{t} \iftoggle{t}{\[1\]}{\[\f\f[i]\]}", ["ff_i"]),
    (r"\ifodd\day \def\a{1} \[2\] \else \def\a{3} \[4\] \fi \def\b{\ifodd\day 5\fi} \[\a\b\]", ["2", "4", r"\a\b"]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), TEX)
def test_tex(read, text, expected):
    document = read(text)
    assert (displays(document), document.warnings) == (expected, [])


OUTLINES = [
    ("a.tex", r"\section*[s]{H\"older \& co\label{s}} See \cref{a,b}\autoref{c}\cite[p. 1]{d}.", "heading Hölder & co | label s | prose See | reference a | reference b | reference c | prose ."),
    ("a.tex", "\\paragraph{Idea} a\n\n\\noindent{\\bf Proof.} b \\emph{c}\n\n\\textit{Let $x$ be}", "paragraph Idea | prose a | paragraph Proof. | prose b | prose c | prose Let | inline x | prose be"),
    ("a.tex", r"\textbf{Case 1: $x>0$.} So", "paragraph Case 1: | inline x>0 | prose . So"),
    ("a.tex", r"\declaretheorem[name=Lemma]{lm} \begin{lm}[Hoeffding's inequality \cite{h}]\label{l}\end{lm}", "begin lm lemma numbered:hoeffding's inequality | label l | end lm lemma numbered"),
    ("a.tex", r"\newtheorem{t}{Satz} \begin{restatable}{t}{again} a \end{restatable}", "begin t satz numbered | prose a | end t satz numbered"),
    ("a.tex", r"\begin{proof}[Of \ref{t} for $x>0$] \begin{itemize}[nosep]", "begin proof:of for x>0 | reference t | inline x>0 | begin itemize"),
    ("a.tex", r"\begin{alignat}{2} a \\ \intertext{as $b$} &= c \end{alignat}", r"display \begin{alignat}{2}a | prose as | inline b | display \begin{alignat}{2}&=c"),
    ("a.tex", r"\documentclass{article} \setlength{\a}{1pt} \begin{document} a", "begin document | prose a"),
    ("a.md", "One\n===\n\n## Two {#sec-a}\n\n### Proof\n\n**Lemma 1.** a *b*\n\n_Case 1: $x$._", "heading One | heading Two | label sec-a | paragraph Proof | paragraph Lemma 1. | prose a b | paragraph Case 1: | inline x | prose ."),
    ("a.md", "So\n$$\na\n=\nb\n- c\n> d\n$$\n---", "prose So | display a=b-c>d"),
    ("a.md", "(t)=\n````{prf:theorem} Big\n:label: b\n\n```{math}\n:label: e\na\n\nb\n```\n````\n{eq}`e`", r"label t | begin theorem:big | label b | display a\label{e} | display b | end theorem | reference e"),
    ("a.md", "::::{note}\n:::{math}\na\n:::\n::::\n```{code-cell}\n$$b$$\n```\n% $$c$$\n\n$$d$$ (e)", r"begin note | display a | end note | display d\label{e}"),
    ("a.md", '!!! note "Big"\n\n    a\n\n\n    $$b$$\n\nc', "begin note:big | prose a | display b | end note | prose c"),
    ("a.md", "> [!lemma]- Big\n> $$\n> a\n> $$\n\nb", "begin lemma:big | display a | end lemma | prose b"),
    ("a.qmd", "::: {#thm-a}\n## Big\n::: proof\n$$a$$ {#eq-b}\n:::\n:::\n@Eq-b, me@eq-c", r"begin theorem:big | label thm-a | begin proof | display a\label{eq-b} | end proof | end theorem | reference eq-b | prose , me@eq-c"),
    ("a.qmd", "```{=latex}\n\\def\\a{1}\\[\\a\\]\n```\n```{r}\n$$b$$\n```\n$$\\a$$", "display 1 | display 1"),
    ("a.Rmd", '```{lemma, a, name="Big"}\n\\begin{equation} a (\\#eq:b) \\end{equation}\n```\n\\@ref(eq:b)', r"begin lemma:big | label lem:a | display \begin{equation}a\label{eq:b} | end lemma | reference eq:b"),
    ("a.md", "a $`b`$ $c\\_1 \\\\{d\\\\}$\n\n$e$.\n\n- $f$\n", r"prose a | inline b | inline c_1\{d\} | display e | prose . | inline f"),
    ("a.md", "Let $$x$$ be\n\n$$y$$\n", "prose Let | inline x | prose be | display y"),
    ("a.md", "---\nheader-includes:\n- \\def\\a{1}\n---\n\\newcommand{\\b}{\n2}\n\n$$\\a\\b$$", "display 12"),
    ("a.md", "\\def\\a{1} So $$\\a$$\n\n## $$b$$", "prose So | display 1 | prose ## | display b"),
    ("a.md", "---\n$$a$$\n\n---\n", "display a"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text", "expected"), OUTLINES)
def test_structure(read, name, text, expected):
    document = read(text, name)
    assert (outline(document), document.warnings) == (expected, [])


MARKDOWN = r"""---
title: $$ p = q $$
---
It costs $5, or $6. $\newcommand{\half}{\frac12}$

```python
"$$ p = q $$"
```

    $$ p = q $$

`$$ p = q $$` <!-- $$ p = q $$ -->

> $$
> a
> = \half
> $$

```math
x\_1 \le b
```

1. item

    \begin{align}
    c &< d
    \end{align}
"""


@pytest.mark.parametrize("name", ["a.md", "a.qmd", "a.Rmd"])
def test_tokens_keep_their_places_in_markdown(read, name):
    document = read(MARKDOWN, name)
    assert displays(document) == [r"a=\frac12", r"x_1\leb", r"\begin{align}c&<d"]
    tokens = [token for block in document.blocks for token in block.tokens]
    moved = [(text, document.text(at, at + 5)) for text, at in tokens if document.text(at, at + len(text)) != text]
    assert moved == [(r"\frac", r"\half"), ("1", r"\half"), ("2", r"\half")]
    assert [document.place(at).line for text, at in tokens if text in ("=", r"\le", "<")] == [16, 20, 26]


def test_an_argument_keeps_its_place_and_a_body_takes_that_of_the_call(read):
    document = read(r"\def\sq#1{#1^2} \[ \sq{x} \]")
    assert [document.text(at, at + 3) for _, at in document.blocks[-1].tokens] == ["x} ", r"\sq", r"\sq"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_keep_the_line(tmp_path, encoding, ending):
    (tmp_path / "a.tex").write_bytes(f"Hölder{ending}\\[ a{ending}= b \\]".encode(encoding))
    document = read_document(tmp_path / "a.tex")
    assert [document.place(at).line for _, at in document.blocks[-1].tokens] == [2, 3, 3]


def test_notebooks_give_cell_and_line(read):
    cells = [("code", "'$$ p $$'"), ("markdown", "---\nNote: so\n$$ a $$\n\n---")]
    document = read(json.dumps({"cells": [{"cell_type": kind, "source": [text]} for kind, text in cells]}), "a.ipynb")
    assert [document.place(at)[1:4] for block in document.blocks for _, at in block.tokens] == [(2, 3, 4)]


def test_included_files_packages_classes_and_macro_files(read):
    others = {
        "own.cls": r"\def\a{1} \def\section{\@startsection} words \def\spin{\spin} \spin {",
        "own.sty": r"\def\own@b{2} \def\b{\own@b} \endinput \def\b{0}",
        "macros.tex": r"$$ \def\c{3} $$",
        "parts/one.tex": r"\input{two} \subimport{deep/}{three}",
        "parts/two.tex": r"\[ \a \]",
        "parts/deep/three.tex": r"\[ \b \]",
        "sub.tex": r"\documentclass[a]{subfiles} \begin{document} \[ \c \] \end{document} \[ 0 \]",
    }
    text = r"\documentclass{own} \usepackage{amsmath,own} \begin{document} \import{parts/}{one} \subfile{sub} \[ 4 \]"
    document = read(text, others=others, macros=["macros.tex"])
    assert (displays(document), document.warnings) == (["1", "2", "3", "4"], [])


def test_markdown_includes(read):
    document = read("{{< include _b.qmd >}}\n\n$$\\a$$", "a.qmd", {"_b.qmd": r"$$\def\a{1} 2$$"})
    assert displays(document) == ["2", "1"]


ROOT = r"\documentclass{book} \def\a{1} \begin{document} \[ 0 \] \input{gone} \input{ch/one} \def\a{2} \end{document}"


@pytest.mark.parametrize(
    ("start", "others", "expected"),
    [
        ("% !TEX root = ../main.tex\n", {}, "1"),
        (r"\documentclass[../main]{subfiles} \begin{document}", {}, "1"),
        ("", {".git/HEAD": "", "other.tex": r"\documentclass{book} \input{other}"}, "1"),
        ("", {}, r"\a"),
        (r"\documentclass{book}", {".git/HEAD": ""}, r"\a"),
    ],
)
def test_a_chapter_has_the_macros_of_its_root(read, start, others, expected):
    document = read(start + r"\[ \a \]", "ch/one.tex", {"main.tex": ROOT, **others})
    assert (displays(document), document.warnings) == ([expected], [])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tex", r"\input{gone}", "cannot find the included file gone"),
        ("a.tex", "% !TEX root = gone.tex", "cannot find the root file gone.tex"),
        ("ch/one.tex", r"\[ \a \]", "name one in `% !TEX root = FILE`"),
        ("a.tex", r"$x \le 1", "this $ is never closed"),
        ("a.tex", r"\begin{align} x \section{a}", r"this \begin{align} is never closed"),
        ("a.tex", r"\begin{maths} a \le \frac12 \end{maths}", "of a known kind"),
        ("a.tex", r"\begin{maths} a &= b \\ &= c \end{maths}", "of a known kind"),
        ("a.tex", r"\iffalse \[ a \]", "the rest of the file is not read"),
        ("a.md", "$$ a\n\nAnd so we have\n\n# b", "this $$ is never closed"),
        ("a.md", r"So $a \le b", "of a known kind"),
        ("a.md", "a\n\n    $$ b $$", "makes it code"),
        ("a.qmd", "{{< include gone.qmd >}}", "cannot find the included file gone.qmd"),
        ("a.md", "".join("`" * n + "{note}\n" for n in range(40, 3, -1)), "nested more than 20 deep"),
    ],
)
def test_what_is_passed_over_leaves_a_warning(read, name, text, message):
    [warning] = warnings(read(text, name, {".git/HEAD": "", "main.tex": ROOT, "second.tex": ROOT}))
    assert warning.endswith(message)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tex", "\\def\\a{\\b}\\def\\b{\\a}\n$\\a$", r"a.tex:2: the macro \\[ab] never stops"),
        ("a.tex", r"\def\a#1{\a{#1#1}} \a x", "never stops"),
        ("a.tex", r"\def\a{x}" + r"\edef\a{\a\a}" * 40, "never stops"),
        ("a.tex", r"\def\a{\csname\a\endcsname} \a", "never stops"),
        ("a.md", r"$\newcommand{\a}{x\a}$ $$\a = 1$$", "never stops"),
        ("a.tex", r"\input{a}", "cycle: .*a.tex -> .*a.tex"),
        ("a.qmd", "{{< include a.qmd >}}", "cycle: .*a.qmd -> .*a.qmd"),
        ("a.ipynb", "{", "a.ipynb:1: this is not a notebook"),
        ("a.ipynb", '{"cells": [3]}', "not a notebook"),
        ("a.docx", "", "must end in"),
    ],
)
def test_bad_input_names_the_place(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_mutated_sources_give_blocks_with_places(read):
    rng = random.Random(1)
    samples = [*(("a.tex", text) for text, _ in TEX), *(case[:2] for case in OUTLINES)]
    found = 0
    for _ in range(200):
        name, text = rng.choice(samples)
        for _ in range(rng.randint(1, 4)):
            place, other = rng.randrange(len(text) + 1), rng.choice(samples)[1]
            text = (
                text[:place]
                + other[rng.randrange(len(other)) :][: rng.choice([0, 1, 9])]
                + text[place + rng.choice([0, 1, 30]) :]
            )
        try:
            document = read(text, name)
        except InputError:
            continue
        found += len(document.blocks)
        assert all(0 <= at <= len(text) for block in document.blocks for _, at in (("", block.at), *block.tokens)), text
    assert found > 200
