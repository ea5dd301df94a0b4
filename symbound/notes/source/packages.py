"""What well-known packages define, said in TeX."""

# What these mean in nearly every preamble, for a chapter that is checked without its own. They count as undefined.
USUAL = r"""
\def\E{\mathbb{E}} \def\P{\mathbb{P}} \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\Prob{\Pr}
\def\Var{\mathrm{Var}} \def\Cov{\mathrm{Cov}} \def\eps{\epsilon} \def\mathbbm{\mathbb} \def\mathds{\mathbb}
\def\pr{\Pr} \def\EE{\mathbb{E}} \def\PP{\mathbb{P}} \def\RR{\mathbb{R}} \def\NN{\mathbb{N}} \def\ZZ{\mathbb{Z}}
\def\var{\mathrm{Var}} \def\cov{\mathrm{Cov}} \def\Ex{\mathbb{E}} \def\Exp{\mathbb{E}} \def\bE{\mathbb{E}}
\def\bbE{\mathbb{E}} \def\bbP{\mathbb{P}} \def\bbR{\mathbb{R}} \def\reals{\mathbb{R}} \def\dd{\mathrm{d}}
\def\tr{\operatorname{tr}} \def\Tr{\operatorname{Tr}} \def\rank{\operatorname{rank}} \def\diag{\operatorname{diag}}
\def\sgn{\operatorname{sgn}} \def\sign{\operatorname{sign}} \def\grad{\nabla} \def\trans{\top} \def\half{\frac12}
\def\cancel#1{{#1}} \let\bcancel\cancel \let\xcancel\cancel \def\cancelto#1#2{{#2}}
\DeclarePairedDelimiter\set\{\} \DeclarePairedDelimiter\floor\lfloor\rfloor \DeclarePairedDelimiter\ceil\lceil\rceil
\DeclarePairedDelimiter\abs|| \DeclarePairedDelimiter\norm\|\| \let\Abs\abs \let\Norm\norm
\DeclarePairedDelimiter\paren() \let\Paren\paren
\def\xspace{} \def\protect{} \def\delimsize{} \def\texorpdfstring#1#2{#1} \def\AtBeginDocument#1{#1}
\def\ensuremath#1{\ifmmode#1\else\(#1\)\fi} \def\@empty{} \def\empty{} \let\bgroup={ \let\egroup=}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}
\def\@pick#1{#1\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}
\def\@ifundefined#1#2#3{\@pick{\ifcsname#1\endcsname}{#3}{#2}} \def\ifdef#1{\@pick{\ifdefined#1}}
\def\ifstrempty#1{\ifstrequal{#1}{}} \let\ifblank\ifstrempty \def\IfNoValueTF#1{\ifstrequal{#1}\NoValue}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}} \let\IfValueT\IfNoValueF
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \let\IfValueF\IfNoValueT
\def\IfBooleanTF#1{\ifstrequal{#1}\BooleanTrue} \def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}}
\def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname} \def\setbool#1#2{\csname#1#2\endcsname}
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}} \def\ifbool#1{\@pick{\csname if#1\endcsname}}
\let\newboolean\newbool \let\setboolean\setbool \let\newtoggle\newbool \let\settoggle\setbool \let\iftoggle\ifbool
\let\toggletrue\booltrue \let\togglefalse\boolfalse
\def\excludecomment#1{\NewDocumentEnvironment{#1}{b}{}{}}
\def\NewEnviron#1#2{\NewDocumentEnvironment{#1}{b}{\def\BODY{##1}#2}{}}
\NewDocumentEnvironment{empheq}{om}{\begin{#2}}{\end{#2}}
\NewDocumentEnvironment{restatable}{O{}mm}{\begin{#2}[#1]}{\end{#2}}
"""

_POWERS = r"\let\@NAME\NAME \DeclareDocumentCommand\NAME{o}{\@NAME\IfValueT{#1}{\@ifnextchar({^{#1}}{[#1]}}}"
_PHYSICS = r"""
\def\@sized#1#2{\DeclareDocumentCommand#1{s t\big t\Big t\bigg t\Bigg g}{\IfValueT{##6}{#2{##6}}}}
\def\@fenced#1#2#3{\DeclareDocumentCommand#1{s t\big t\Big t\bigg t\Bigg m}{\left#2##6\right#3}}
\@fenced\pqty() \@fenced\bqty[] \@fenced\vqty|| \@fenced\Bqty\{\} \@fenced\abs|| \@fenced\norm\|\|
\@fenced\ev\langle\rangle \@sized\qty\Bqty \let\quantity\qty \let\absolutevalue\abs \let\expval\ev
\def\order#1{\mathcal{O}\left(#1\right)} \def\flatfrac#1#2{{#1}/{#2}} \def\comm#1#2{\left[#1,#2\right]}
\DeclareDocumentCommand\ip{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle} \let\innerproduct\ip
\DeclareDocumentCommand\dd{o g}{\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}} \let\differential\dd
\def\@derivative#1#2#3#4{\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}
\DeclareDocumentCommand\dv{s o m g}{\IfValueTF{#4}{\@derivative d{#2}{#3}{#4}}{\@derivative d{#2}{}{#3}}}
\DeclareDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}%
  {\IfValueTF{#4}{\@derivative\partial{#2}{#3}{#4}}{\@derivative\partial{#2}{}{#3}}}}
\let\derivative\dv \let\partialderivative\pdv \let\pderivative\pdv
\DeclareDocumentCommand\vb{s m}{\mathbf{#2}} \DeclareDocumentCommand\va{s m}{\vec{#2}}
\DeclareDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \def\grad{\nabla} \let\gradient\grad
\DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{Tr} \DeclareMathOperator\rank{rank} \DeclareMathOperator\erf{erf}
\DeclareDocumentCommand\qq{s m}{\quad\text{#2}\quad} \let\qqtext\qq \def\qc{,\quad}
"""
_PHYSICS += "".join(
    _POWERS.replace("NAME", name) for name in ["ln", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan"]
)
_PHYSICS += "".join(
    rf"\def\q{word}{{\qq{{{word}}}}}"
    for word in ["if", "then", "else", "otherwise", "and", "or", "for", "all", "since"]
)
PACKAGES = {"physics": _PHYSICS}
