task(T) :- is(T,task), not batch(T,_).

% What is said of a batch holds for each of its tasks.
item(B,item(B,I)) :- batch(B,L), nth(L,I,_).
task(T) :- item(_,T).
part(B,T) :- item(B,T).
label(item(B,I),"{} #{}",B,I) :- item(B,item(B,I)).
takes(item(B,I),D) :- batch(B,L), nth(L,I,D).
needs(T,R) :- needs(B,R), item(B,T).
needs_many(T,N,R) :- needs_many(B,N,R), item(B,T).
needs_any(T,L) :- needs_any(B,L), item(B,T).
opening(T) :- opening(B), item(B,T).
closing(T) :- closing(B), item(B,T).
question("How long does each of {all} take?", B) :- batch(B,_), takes(B,_).

activity(T) :- task(T).
part(T,T) :- task(T).
lasts(T,D) :- takes(T,D), task(T).

resource(R) :- is(R,means).
limit(R,N) :- number(N,R).
counted(T,R,N) :- needs_many(T,N,R), task(T).
counted(T,R,N) :- all_need(N,R), task(T), not needs_many(T,_,R).
uses(T,R,N) :- counted(T,R,N), N > 0.
uses(T,R,1) :- needs(T,R), task(T), not counted(T,R,_).

options(T,L) :- needs_any(T,L), task(T).
% A task that already has one of them needs no second.
options(T,L) :- all_need_any(L), task(T), not needs_any(T,_), #false : member(L,R), uses(T,R,_).
init(needs_one(T); can_do(R,T)) :- options(T,L), member(L,R), not lasts(T,0).

% Tasks that must be kept apart share a resource that nobody named.
% Two that are each said not to overlap, and no more, are meant not to overlap each other.
alone(X) :- apart(L), nth(L,1,X), not nth(L,2,_).
kept_apart(L,X) :- apart(L), member(L,X), nth(L,2,_).
kept_apart(0,X) :- alone(X).
question("What must {all} not overlap with?", X) :- alone(X), 2 != #count { Y : alone(Y) }.
resource(apart(L)) :- kept_apart(L,_).
label(apart(L),"turn {}",L) :- kept_apart(L,_).
uses(T,apart(L),1) :- kept_apart(L,X), part(X,T).
resource(slots) :- at_once(_).
limit(slots,N) :- at_once(N).
uses(T,slots,1) :- at_once(_), task(T).

stated_order(A,B) :- after(B,A).
stated_order(A,B) :- sequence(L), next(L,A,B).
stated_order(A,B) :- opening(A), task(B), not opening(B).
stated_order(A,B) :- closing(B), task(A), not closing(A), not wraps_up(A).
% Something may still follow what comes "after all the others".
wraps_up(B) :- closing(A), after(B,A).
wraps_up(B) :- wraps_up(A), after(B,A).
wraps_up(T) :- wraps_up(B), item(B,T).
% "After all but" leaves out the exceptions and whatever is said to follow. Two such tasks do not wait for each other.
spared(B,X) :- closing_but(B,L), member(L,X).
leads(A,B) :- after(B,A).
leads(A,B) :- sequence(L), next(L,A,B).
leads(A,B) :- lag(B,_,A).
trails(B,B) :- closing_but(B,_).
trails(B,Y) :- trails(B,X), leads(X,Y).
left_out(B,T) :- spared(B,X), part(X,T).
left_out(B,T) :- trails(B,X), part(X,T).
left_out(B,T) :- closing_but(B,_), closing_but(X,_), not spared(X,B), part(X,T).
stated_order(A,B) :- closing_but(B,_), task(A), not left_out(B,A), not closing(A), not wraps_up(A).
comes(A,B) :- stated_order(X,Y), part(X,A), part(Y,B).
activity(wait(A,B)) :- lag(B,_,A).
label(wait(A,B),"wait between {} and {}",A,B) :- lag(B,_,A).
lasts(wait(A,B),D) :- lag(B,D,A).
comes(T,wait(A,B)) :- lag(B,_,A), part(A,T).
comes(wait(A,B),T) :- lag(B,_,A), part(B,T).

staffed(T) :- uses(T,_,_).
staffed(T) :- options(T,_).
assumption("Any number of tasks can run at once, as none is said to need anyone or anything.") :- not staffed(_).
assumption("Nobody and nothing is needed for {all}.", T) :- task(T), not staffed(T), staffed(_).
assumption("One task at a time is the limit for {all}.", R) :- is(R,means), not number(_,R).

used(R) :- uses(_,R,_).
used(R) :- options(_,L), member(L,R).
used(R) :- all_need_any(L), member(L,R).
question("Which tasks are there?") :- not task(_).
question("How long does {all} take?", T) :- task(T), not takes(T,_).
question("How long does {} take: {} or {}?", T, seconds(D), seconds(E)) :- lasts(T,D), lasts(T,E), D < E.
question("Which tasks need {all}?", R) :- is(R,means), not used(R).
question("How many of {all} are there?", R) :- uses(_,R,N), N > 1, not limit(R,_).
question("How many of {} does {} need: {} or {}?", R, T, M, N) :- uses(T,R,M), uses(T,R,N), M < N.
question("How many tasks can run at once: {} or {}?", M, N) :- at_once(M), at_once(N), M < N.
question("Who can do {all}? A task can have only one list to choose from.", T) :-
    options(T,K), options(T,L), member(K,R), not member(L,R).
