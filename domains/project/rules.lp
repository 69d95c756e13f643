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
takes_with(T,D,R) :- takes_with(B,D,R), item(B,T).
task_fee(T,N,R) :- task_fee(B,N,R), item(B,T).
opening(T) :- opening(B), item(B,T).
closing(T) :- closing(B), item(B,T).
question("How long does each of {all} take?", B) :- batch(B,_), takes(B,_).

activity(T) :- task(T).
part(T,T) :- task(T).
takes(T,D) :- runs(T,D).
unattended(T) :- runs(T,_).
lasts(T,D) :- takes(T,D), task(T).
lasts_with(T,R,D) :- takes_with(T,D,R), task(T).
fee(T,R,N) :- task_fee(T,N,R), task(T).
pinned(T,S) :- starts(X,S), part(X,T).

resource(R) :- is(R,means).
limit(R,N) :- how_many(R,N).
limit(R,1000) :- is(R,means), lifted(one_each), not how_many(R,_), not rest(R,_), not change_between(R,_,_,_).
counted(T,R,N) :- needs_many(T,N,R), task(T).
counted(T,R,N) :- all_need(N,R), task(T), not needs_many(T,_,R).
uses(T,R,N) :- counted(T,R,N), N > 0.
uses(T,R,1) :- needs(T,R), task(T), not counted(T,R,_).

own_option(T,L,R) :- needs_any(T,L), task(T), member(L,R).
% A task that already has one of them needs no second.
has_one(T,L) :- all_need_any(L), member(L,R), uses(T,R,_).
has_one(T,L) :- all_need_any(L), member(L,R), own_option(T,_,R).
listed(T,L,R) :- own_option(T,L,R).
listed(T,L,R) :- all_need_any(L), task(T), not has_one(T,L), member(L,R).
% The same names in another order are the same list.
differ(T,K,L) :- listed(T,K,R), listed(T,L,_), not listed(T,L,R).
repeated(T,L) :- listed(T,K,_), listed(T,L,_), K < L, not differ(T,K,L), not differ(T,L,K).
option(T,L,R) :- listed(T,L,R), not repeated(T,L).
% Those with a duration of their own are a list too, unless they are needed in some other way.
option(T,0,R) :- lasts_with(T,R,_), not uses(T,R,_), not listed(T,_,R).
assumption("One of those with a duration of their own does {all}.", T) :- option(T,0,_).

gap_between(R,D) :- rest(R,D).
gap_between(R,X,Y,D) :- change_between(R,D,X,Y).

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
leads(A,B) :- close_behind(B,_,A).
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
working_wait(A,B) :- said(P,lag,(B,_,A)), in_working_time(P).
pauses(wait(A,B)) :- working_wait(A,B).
unattended(wait(A,B)) :- lag(B,_,A), not working_wait(A,B).
close_behind(B,D,A) :- longest_lag(B,D,A).
close_behind(B,0,A) :- no_lag(B,A).
stated_order(A,B) :- close_behind(B,_,A).
longest_wait(S,T,D) :- close_behind(B,D,A), part(A,S), part(B,T).
question("How long may {} wait after {}, in calendar time?", B, A) :- said(P,longest_lag,(B,_,A)), in_working_time(P).
comes(T,wait(A,B)) :- lag(B,_,A), part(A,T).
comes(wait(A,B),T) :- lag(B,_,A), part(B,T).

staffed(T) :- uses(T,_,_).
staffed(T) :- option(T,_,_).
assumption("Any number of tasks can run at once, as none is said to need anyone or anything.") :- not staffed(_).
assumption("Nobody and nothing is needed for {all}.", T) :- task(T), not staffed(T), staffed(_).
liftable(one_each,"One task at a time is the limit for {all}.", R) :- is(R,means), not how_many(R,_).

used(R) :- uses(_,R,_).
used(R) :- option(_,_,R).
used(R) :- all_need_any(L), member(L,R).
question("Which tasks are there?") :- not task(_).
question("How long does {all} take?", T) :- task(T), not takes(T,_), not lasts_with(T,_,_).
question("How long does {} take: {} or {}?", T, seconds(D), seconds(E)) :- lasts(T,D), lasts(T,E), D < E.
question("Which tasks need {all}?", R) :- is(R,means), not used(R).
question("How many of {all} are there?", R) :- uses(_,R,N), N > 1, not limit(R,_).
question("How many of {} does {} need: {} or {}?", R, T, M, N) :- uses(T,R,M), uses(T,R,N), M < N.
question("How many tasks can run at once: {} or {}?", M, N) :- at_once(M), at_once(N), M < N.
question("Who can do {all}? It has two lists to choose from, and they share a name.", T) :-
    option(T,K,R), option(T,L,R), K < L.
question("Can {all} be done by {}, who is not on its list?", T, R) :- option(T,0,R), listed(T,_,S), lasts_with(T,S,_).
question("Can {all} be done by {}?", T, R) :- fee(T,R,_), not uses(T,R,_), not option(T,_,R).
