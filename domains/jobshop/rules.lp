job(J) :- is(J,job).
resource(M) :- is(M,machine), not total(M).
% "Three orders" only counts the jobs, where there are three and none goes on an "order".
total(X) :- number(N,X), is(X,machine), not route_of(_,X), not member(_,X), N = #count { J : job(J) }.
limit(M,N) :- number(N,M), resource(M).

% A job's steps are ranked by the order in which they are told, or else by its route.
told(J,M,T,P) :- said(P,step,(J,M,T)).
told(J,M,T,P) :- said(P,common_step,(M,T)), job(J), not step(J,M,_), not copied(J).
told(J,M,T,P) :- said(P,others_step,(L,M,T)), job(J), not member(L,J), not step(J,M,_), not copied(J).
spared(J,M) :- others_step(L,M,_), member(L,J).
first_told(J,M,T,P) :- told(J,M,T,P), P = #min { Q : told(J,M,_,Q) }.
first_told(J,M,T,P) :- said(P,step_again,(J,M,T)).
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

copy(J,1..N) :- job(J), number(N,J), N <= 1000.
copy(J,1) :- job(J), not number(_,J).
several(J) :- copy(J,2).
activity(op(J,C,I)) :- own(J,I,_,_), copy(J,C).
part(J,op(J,C,I)) :- activity(op(J,C,I)).
lasts(op(J,C,I),T) :- own(J,I,_,T), copy(J,C).
uses(op(J,C,I),M,1) :- own(J,I,M,_), copy(J,C).
label(op(J,1,I),"{} on {}",J,M) :- own(J,I,M,_), not several(J).
label(op(J,C,I),"{} #{} on {}",J,C,M) :- own(J,I,M,_), copy(J,C), several(J).
follows(J,I,K) :- own(J,I,_,_), K = #min { X : own(J,X,_,_), X > I }, own(J,K,_,_).
comes(op(J,C,I),op(J,C,K)) :- follows(J,I,K), copy(J,C).
comes(A,op(K,C,I)) :- before(J,K), part(J,A), activity(op(K,C,I)), not follows(K,_,I).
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
question("Which job uses {all}?", M) :- resource(M), not route_of(_,M), not member(_,M).
question("Are there really {} of {}? The limit is 1000.", N, J) :- job(J), number(N,J), N > 1000.
