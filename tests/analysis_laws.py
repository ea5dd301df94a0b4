"""Integrals, series and limits whose values are known for all A and B, so that a judge needs no quadrature.

Each row is the term, its value, and a number that is positive just where it has one. It binds u, v, k and j.
"""

_TABLE = """
    Integral(u**A,(u,0,1)) ~ 1/(A+1) ~ A+1
    Integral(u**(-A),(u,1,oo)) ~ 1/(A-1) ~ A-1
    Integral(exp(-A*u),(u,0,oo)) ~ 1/A ~ A
    Integral(u*exp(-A*u),(u,B,oo)) ~ exp(-A*B)*(A*B+1)/A**2 ~ A
    Integral(exp(A*u),(u,-oo,B)) ~ exp(A*B)/A ~ A
    Integral(exp(-A*u**2+B*u),(u,-oo,oo)) ~ sqrt(pi/A)*exp(B**2/(4*A)) ~ A
    Integral(exp(-u**2),(u,A,oo)) ~ sqrt(pi)/2*erfc(A) ~ 1
    Integral(u**A*exp(-u),(u,0,oo)) ~ gamma(A+1) ~ A+1
    Integral(u**2,(u,A,B)) ~ (B**3-A**3)/3 ~ 1
    Integral(abs(u),(u,A,B)) ~ (B*abs(B)-A*abs(A))/2 ~ 1
    Integral(min(u,A),(u,0,1)) ~ A-max(A,0)**2/2+max(A-1,0)**2/2 ~ 1
    Integral(cos(u),(u,A,B)) ~ sin(B)-sin(A) ~ 1
    Integral(1/(1+u**2),(u,A,oo)) ~ pi/2-atan(A) ~ 1
    Integral(1/u**2,(u,A,1)) ~ 1/A-1 ~ A
    Integral(1/(u-A),(u,0,1)) ~ log(abs(1-A)/abs(A)) ~ A*(A-1)
    Integral(1/(u-A)**2,(u,-1,1)) ~ 2/(A**2-1) ~ A**2-1
    Integral(1/u,(u,-1-A**2,1+A**2)) ~ 0*A ~ 0
    Integral(u/(1+A**2+u**2),(u,-oo,oo)) ~ 0*A ~ 0
    Integral(1/u,(u,1,oo))-Integral(1/u,(u,2+A**2,oo)) ~ log(2+A**2) ~ 0
    Integral(1/u-1/(u+1+A**2),(u,1,oo)) ~ log(2+A**2) ~ 1
    Integral(exp(-u),(u,oo,A)) ~ -exp(-A) ~ 1
    Integral(sin(u)*(1+A**2),(u,0,oo)) ~ 1+A**2 ~ 0
    Integral(Integral(A*v,(v,u,B)),(u,0,1)) ~ A*(B**2/2-1/6) ~ 1
    Sum(A**k,(k,0,oo)) ~ 1/(1-A) ~ 1-abs(A)
    Sum(k*A**k,(k,1,oo)) ~ A/(1-A)**2 ~ 1-abs(A)
    Sum(exp(-A*k),(k,n,oo)) ~ exp(-A*n)/(1-exp(-A)) ~ A
    Sum(A**k/factorial(k),(k,1,oo)) ~ exp(A)-1 ~ 1
    Sum(k*A**k/factorial(k),(k,0,oo)) ~ A*exp(A) ~ 1
    Sum(A**(2*k)/factorial(2*k),(k,0,oo)) ~ cosh(A) ~ 1
    Sum(1/(k*(k+1)),(k,n,oo)) ~ 1/n ~ n
    Sum(A/k**2,(k,2,oo)) ~ A*(pi**2/6-1) ~ 1
    Sum(A*(-1)**k/k,(k,1,oo)) ~ -A*log(2) ~ 1
    Sum(abs((-1)**k/k)*(1+A**2),(k,1,oo)) ~ (1+A**2)*log(2) ~ 0
    Sum(A/(2*k-1)-A/(2*k+1),(k,1,oo)) ~ A ~ 1
    Sum(1/k,(k,1,oo))-Sum(1/(k+1),(k,1,oo))+A ~ 1+A ~ 0
    Sum((-1)**k*(1+A**2),(k,0,oo)) ~ (1+A**2)/2 ~ 0
    Limit((1+A/k)**k,k,oo) ~ exp(A) ~ 1
    Limit((exp(A*u)-1)/u,u,0) ~ A ~ 1
    Limit((1-cos(A*u))/u**2,u,0) ~ A**2/2 ~ 1
    Limit(u**A*log(u),u,0,'+') ~ 0 ~ A
    Limit(u*exp(-A*u),u,oo) ~ 0 ~ A
    Limit(k*A**k,k,oo) ~ 0 ~ 1-abs(A)
    Limit(sqrt(u**2+A*u)-u,u,oo) ~ A/2 ~ 1
    Limit(sqrt(u**2+1)/u*A,u,-oo) ~ -A ~ 1
    Limit(abs(u)/u*(1+A**2),u,0) ~ 1+A**2 ~ 0
    Limit(abs(u-A)/(u-A),u,A,'-') ~ -1+0*A ~ 1
    Limit(u+A,u,oo)-Limit(u,u,oo) ~ A ~ 0
    Limit(sin(u)*(1+A**2),u,oo) ~ 0*A ~ 0
    Limit(Limit(A*j/(j+k),k,oo),j,oo) ~ 0*A ~ 1
    Limit(Limit(A*j/(j+k),j,oo),k,oo) ~ A ~ 1
    Limit(Integral(A*v*exp(-v*u),(u,0,1)),v,oo) ~ A ~ 1
    Limit(Sum(A/j,(k,1,j)),j,oo) ~ A ~ 1
"""
LAWS = [tuple(row.strip().split(" ~ ")) for row in _TABLE.strip().splitlines()]
