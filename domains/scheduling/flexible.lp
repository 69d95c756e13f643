% Choices, and all that needs flexible.pddl. A task that needs none of that keeps to domain.pddl.
% Besides what common.lp takes, a domain may give:
%   option(A,K,R)           R is one of list K, of which A needs one
%   lasts_with(A,R,T)       A takes so long if R has a part in it
%   pauses(A), unattended(A), starts_within(A,S,E), marks(Seconds), starts_on_mark(A)
%   longest_wait(A,B,T)     from the end of A to the start of B
%   gap_between(R,T), gap_between(R,X,Y,T)     the latter from an activity that is part(X,_) to one that is part(Y,_)
%   wanted_by(X,E,Weight), hourly_rate(R,N), fee(A,R,N), size_of(R,N), aim(lateness;cost;backward)
pddl_variant("llmp-flexible-scheduling") :- flexible.
flexible :- rank(_,_,2).
flexible :- lasts_with(_,_,_).
flexible :- pausing(_,_).
flexible :- unattended(_), only(working,_).
flexible :- unattended(_), never(working,_).
flexible :- starts_within(_,S,E), S < E.
flexible :- marks(_).
flexible :- longest_wait(_,_,_).
flexible :- changes(_).
flexible :- size_of(_,_).
flexible :- aim(_).
minimize(total_time) :- not aim(_), not last_slot.
minimize(score) :- aim(lateness;cost).
maximize(score) :- aim(backward).

% A crew has one of each of an activity's lists.
chooses(A) :- option(A,_,_), not lasts(A,0).
list(A,K) :- option(A,K,_), chooses(A).
rank(A,K,I) :- list(A,K), I = #count { J : list(A,J), J <= K }.
combinations(A,0,1) :- chooses(A).
combinations(A,I,N*M) :- combinations(A,I-1,N), N <= 1000, rank(A,K,I), M = #count { R : option(A,K,R) }.
too_many(A) :- combinations(A,I,N), I > 1, N > 1000.
question("Can the choices for {all} be narrowed? The limit is 1000 combinations.", A) :- too_many(A).
pick(A,1,R) :- rank(A,K,1), option(A,K,R), not uses(A,R,_), not too_many(A).
pick(A,I+1,crew(C,R)) :- pick(A,I,C), rank(A,K,I+1), option(A,K,R), not uses(A,R,_).
has(R,R) :- pick(_,1,R).
has(crew(C,R),R) :- pick(_,_,crew(C,R)).
has(crew(C,R),X) :- pick(_,_,crew(C,R)), has(C,X).
doubled(crew(C,R)) :- pick(_,_,crew(C,R)), has(C,R).
doubled(crew(C,R)) :- pick(_,_,crew(C,R)), doubled(C).
way(A,C) :- pick(A,I,C), not rank(A,_,I+1), not doubled(C).
involves(A,W,R) :- way(A,W), has(W,R).
involves(A,W,R) :- way(A,W), uses(A,R,_).
needs_open(A,W,available(R)) :- way(A,W), has(W,R).
timed_by(A,W,T) :- involves(A,W,R), lasts_with(A,R,T).
takes_time(A,W,T) :- timed_by(A,W,T), T = #max { U : timed_by(A,W,U) }.
takes_time(A,W,T) :- way(A,W), lasts(A,T), not timed_by(A,W,_).
question("How long does {all} take with {}?", A, W) :- way(A,W), lasts_with(A,_,_), not takes_time(A,W,_).
question("How long does {} take with {}: {} or {}?", A, R, seconds(S), seconds(T)) :-
    lasts_with(A,R,S), lasts_with(A,R,T), S < T.
question("How long does {all} take with {}? Work that takes no time needs nobody.", A, R) :- lasts_with(A,R,0).
label(crew(C,R),"{} and {}",C,R) :- pick(_,_,crew(C,R)).

init(needs_one(A); can_do(R,A)) :- chooses(A), option(A,_,R), not flexible.
not_during(open(A),0,S; open(A),S+T,forever) :- starts_within(A,S,_), lasts(A,T), not flexible.

object(crew(C,R),crew) :- way(_,crew(C,R)).
init(can_do(W,A)) :- way(A,W), flexible.
init(includes(W,R)) :- way(_,W), has(W,R), flexible.
value(left(A,W),seconds(T)) :- way(A,W), takes_time(A,W,T), flexible.
value(size(R),N) :- size_of(R,N).
value(score,0) :- flexible.
init(unattended(A)) :- unattended(A), flexible.
pausing(A,W) :- pauses(A), way(A,W).
pausing(A,W) :- outlasts(A,W), pauses_if_long(A).
init(may_pause(A,W)) :- pausing(A,W).

init(may_start(A)) :- activity(A), flexible.
not_during(may_start(A),0,S; may_start(A),E,forever) :- starts_within(A,S,E), S < E.
not_during(may_start(A),0,S; may_start(A),S+1,forever) :- starts_within(A,S,S), flexible.
init(on_the_mark) :- marks(_).
init(starts_on_mark(A)) :- marks(_), starts_on_mark(A).
at_marks(on_the_mark,M) :- marks(_), M = #max { S : marks(S) }.
only_in_period(on_the_mark,L) :- marks(_), only(working,L), not unattended(_).

% A resource with one gap for all has one setup.
changes(R) :- gap_between(R,T), T > 0, involves(_,_,R).
changes(R) :- gap_between(R,_,_,_), involves(_,_,R).
user(A,R) :- involves(A,_,R), changes(R), not lasts(A,0).
told_apart(R,X;R,Y) :- gap_between(R,X,Y,_).
setup(A,R,setup(X)) :- user(A,R), told_apart(R,X), part(X,A).
has_own_setup(A,R) :- user(A,R), told_apart(R,X), part(X,A).
setup(A,R,setup) :- user(A,R), not has_own_setup(A,R).
in_use(R,S) :- setup(_,R,S).
own_gap(R,setup(X),setup(Y),T) :- gap_between(R,X,Y,T), in_use(R,setup(X)), in_use(R,setup(Y)).
change(R,S,U,T) :- own_gap(R,S,U,T).
change(R,S,U,T) :- in_use(R,S), in_use(R,U), gap_between(R,T), not own_gap(R,S,U,_).
object(S,setup) :- in_use(_,S).
label(setup,"the usual setup").
label(setup(X),"the setup for {}",X) :- in_use(_,setup(X)).
init(set_up_as(A,R,S)) :- setup(A,R,S).
init(slow_change(R,S,U)) :- change(R,S,U,T), T > 0.
value(changeover(R,S,U),seconds(T)) :- change(R,S,U,T), T > 0.
takes_time(change(A,R),nobody,T) :- setup(A,R,S), change(R,S,_,T).
question("Which of the {} is which? A gap between tasks needs each to have a name of its own.", R) :-
    changes(R), limit(R,N), N > 1.
question("How long is the gap for {}: {} or {}?", R, seconds(S), seconds(T)) :- change(R,X,Y,S), change(R,X,Y,T), S < T.
question("Does {all} use {}?", X, R) :- told_apart(R,X), not in_use(R,setup(X)).
assumption("A gap or changeover may pass outside working hours.") :- changes(_), only(working,_).
assumption("Changes that are not stated take no time on {all}.", R) :- told_apart(R,_), not gap_between(R,_).

% A timer has to overlap what it joins, for which it is given one more second.
timer(wait_limit(A,B),T+1,0,0) :- longest_wait(A,B,T), T = #min { U : longest_wait(A,B,U) }.
label(wait_limit(A,B),"the wait from {} to {}",A,B) :- longest_wait(A,B,_).
init(from_end_of(wait_limit(A,B),A); to_start_of(wait_limit(A,B),B)) :- longest_wait(A,B,_).
takes_time(wait_limit(A,B),nobody,T) :- longest_wait(A,B,T).
question("How long does {all} take? A wait cannot be measured from or to something that takes no time.", X) :-
    longest_wait(A,B,_), X = (A;B), lasts(X,0).

timer(lateness(X),forever,1,N) :- wanted_by(X,_,N).
label(lateness(X),"the lateness of {}",X) :- wanted_by(X,_,_).
init(to_end_of(lateness(X),A)) :- wanted_by(X,_,_), part(X,A).
not_during(in_time(lateness(X)),E+1,forever) :- wanted_by(X,E,_).

timer(lead,forever,0,1) :- aim(backward).
label(lead,"the time before the work").
init(ahead_of(lead,A)) :- aim(backward), activity(A).

object(X,timer) :- timer(X,_,_,_).
init(in_time(X)) :- timer(X,_,_,_).
value(longest(X),seconds(T); grace(X),seconds(G); rate(X),N) :- timer(X,T,G,N).
goal(measured(X)) :- timer(X,_,_,_).

value(hourly(A,W),N) :- way(A,W), aim(cost),
    N = #sum { C,R : has(W,R), hourly_rate(R,C); C*M,R : uses(A,R,M), hourly_rate(R,C) }.
value(price(A,W),N) :- way(A,W), aim(cost), N = #sum { C,R : involves(A,W,R), fee(A,R,C) }.
value(hourly(A,W),0; price(A,W),0) :- way(A,W), flexible, not aim(cost).
