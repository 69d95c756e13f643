job(J) :- is(J,job).
resource(M) :- is(M,machine), not total(M).
% "Three orders" only counts the jobs, where there are three and none goes on an "order".
total(X) :- number(N,X), is(X,machine), not route_of(_,X), not member(_,X), N = #count { J : job(J) }.
limit(M,N) :- how_many(M,N), resource(M).

% A job's steps are ranked by the order in which they are told, or else by its route.
told(J,M,T,P) :- said(P,step,(J,M,T)).
told(J,M,T,P) :- said(P,common_step,(M,T)), job(J), not step(J,M,_), not copied(J).
told(J,M,T,P) :- said(P,others_step,(L,M,T)), job(J), not member(L,J), not step(J,M,_), not copied(J).
spared(J,M) :- others_step(L,M,_), member(L,J).
first_told(J,M,T,P) :- told(J,M,T,P), P = #min { Q : told(J,M,_,Q) }.
first_told(J,M,T,P) :- said(P,step_again,(J,M,T)).
first_told(J,any(L),K,P) :- said(P,step_any,(J,L,K)).
copied(J) :- same(J,_).
path(J,L) :- route(J,L).
path(J,L) :- common_route(L), job(J), not route(J,_), not copied(J).
routed(J) :- path(J,_).
own(J,P,M,T) :- first_told(J,M,T,P), not routed(J), not copied(J).
stop(J,I,M) :- path(J,L), nth(L,I,M).
own(J,I,M,T) :- stop(J,I,M), times(J,K), nth(K,I,T).
own(J,I,M,T) :- stop(J,I,M), told(J,M,T,_).
own(J,I,M,T) :- same(J,K), own(K,I,M,T), not told(J,M,_,_), not spared(J,M).
own(J,I,M,T) :- same(J,K), own(K,I,M,_), told(J,M,T,_).
route_of(J,M) :- own(J,_,M,_).
step_on(J,I,M) :- own(J,I,M,_), is(M,machine).

copy(J,1..N) :- job(J), how_many(J,N), N <= 1000.
copy(J,1) :- job(J), not how_many(J,_).
several(J) :- copy(J,2).
activity(op(J,C,I)) :- own(J,I,_,_), copy(J,C).
part(J,op(J,C,I)) :- activity(op(J,C,I)).
lasts(op(J,C,I),T) :- step_on(J,I,M), own(J,I,M,T), copy(J,C).
uses(op(J,C,I),M,1) :- step_on(J,I,M), copy(J,C).
label(op(J,1,I),"{} on {}",J,M) :- step_on(J,I,M), not several(J).
label(op(J,C,I),"{} #{} on {}",J,C,M) :- step_on(J,I,M), copy(J,C), several(J).

% A step with a choice of machines has one duration for all, or one for each.
option(op(J,C,I),1,M) :- own(J,I,any(L),_), member(L,M), copy(J,C).
lasts(op(J,C,I),T) :- own(J,I,any(_),K), nth(K,1,T), not nth(K,2,_), copy(J,C).
lasts_with(op(J,C,I),M,T) :- own(J,I,any(L),K), nth(K,2,_), nth(L,N,M), nth(K,N,T), copy(J,C).
step_number(J,I,N) :- own(J,I,any(_),_), N = #count { X : own(J,X,_,_), X <= I }.
label(op(J,1,I),"{} step {}",J,N) :- step_number(J,I,N), not several(J).
label(op(J,C,I),"{} #{} step {}",J,C,N) :- step_number(J,I,N), copy(J,C), several(J).
question("Which machines do the times of {all} belong to?", J) :- step_any(J,L,K), nth(K,N,_), N > 1, not nth(L,N,_).
question("Where does the choice of machines come in the route of {all}?", J) :- step_any(J,_,_), 1 { routed(J); copied(J) }.

follows(J,I,K) :- own(J,I,_,_), K = #min { X : own(J,X,_,_), X > I }, own(J,K,_,_).
comes(op(J,C,I),op(J,C,K)) :- follows(J,I,K), copy(J,C).
comes(A,op(K,C,I)) :- before(J,K), part(J,A), activity(op(K,C,I)), not follows(K,_,I).
pinned(op(J,C,I),T) :- starts(J,T), activity(op(J,C,I)), not follows(J,_,I).
pinned(op(J,C,I),T) :- starts_on(J,M,T), step_on(J,I,M), copy(J,C).
question("Does {all} go on {}?", J, M) :- starts_on(J,M,_), not route_of(J,M).
question("Does {all} go on {} before its last step?", J, M) :- waits_after(J,_,M), #false : step_on(J,I,M), follows(J,I,_).

patience(J,0) :- no_wait(J).
patience(J,0) :- none_waits, job(J), not longest_lag(J,_).
patience(J,T) :- longest_lag(J,T).
patience(J,T) :- all_longest_lag(T), job(J), not longest_lag(J,_).
longest_wait(op(J,C,I),op(J,C,K),T) :- patience(J,T), follows(J,I,K), copy(J,C).
settling(op(J,C,I),op(J,C,K),T) :- waits_after(J,T,M), step_on(J,I,M), follows(J,I,K), copy(J,C).
activity(wait(A)) :- settling(A,_,_).
unattended(wait(A)) :- settling(A,_,_).
label(wait(A),"wait after {}",A) :- settling(A,_,_).
lasts(wait(A),T) :- settling(A,_,_), T = #max { U : settling(A,_,U) }.
comes(A,wait(A); wait(A),B) :- settling(A,B,_).

gap_between(M,T) :- rest(M,T).
gap_between(M,X,Y,T) :- change_between(M,T,X,Y).
% Jobs or machines that must be kept apart share a resource that nobody named.
resource(apart(L)) :- apart(L).
label(apart(L),"turn {}",L) :- apart(L).
uses(A,apart(L),1) :- apart(L), member(L,J), part(J,A).
uses(op(J,C,I),apart(L),1) :- apart(L), member(L,M), step_on(J,I,M), copy(J,C).
question("What must {all} not overlap with?", X) :- apart(L), nth(L,1,X), not nth(L,2,_).
question("Which steps are on {all}? A machine that is one of a choice cannot be kept apart from others.", M) :-
    apart(L), member(L,M), option(_,_,M).

assumption("A job's steps run in the order given, and a machine takes one job at a time.") :- not limit(_,_).
assumption("A job's steps run in the order given.") :- limit(_,_).

question("Which jobs are there?") :- not job(_).
question("Which machines are needed for {all}, and for how long?", J) :- job(J), not own(J,_,_,_), not routed(J).
question("Which machines do the times of {all} belong to?", J) :- times(J,_), not routed(J).
question("Which machines do the times of {all} belong to?", J) :- times(J,K), routed(J), nth(K,I,_), not stop(J,I,_).
question("Which machines do the times of {all} belong to?", J) :- times(J,K), stop(J,I,_), not nth(K,I,_).
question("How long does {all} take on {}?", J, M) :- stop(J,I,M), not own(J,I,_,_).
question("How long does {} take on {}: {} or {}?", J, M, seconds(S), seconds(T)) :- told(J,M,S,_), told(J,M,T,_), S < T.
question("How long does {} take on {}: {} or {}?", J, M, seconds(S), seconds(T)) :- own(J,I,M,S), own(J,I,M,T), S < T.
question("Does {} go on {} once or twice?", J, M) :-
    told(J,M,T,P), told(J,M,T,R), first_told(J,N,_,Q), P < Q, Q < R, N != M, not routed(J).
question("Where does {} come in the route of {}?", M, J) :- told(J,M,_,_), path(J,L), not member(L,M).
question("Where does {} come in the route of {}?", M, J) :- step_again(J,M,_), routed(J).
question("Where does {} come in the route of {}?", M, J) :- told(J,M,_,_), same(J,K), not route_of(K,M).
question("In which order does {all} visit the machines?", J) :- path(J,K), path(J,L), K < L.
question("Which job uses {all}?", M) :- resource(M), is(M,machine), not route_of(_,M), not in_list(M).
in_list(M) :- path(_,L), member(L,M).
in_list(M) :- option(_,_,M).
question("Are there really {} of {}? The limit is 1000.", N, J) :- job(J), how_many(J,N), N > 1000.
