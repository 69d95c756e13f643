% What jobshop and project share: a clock, working hours, releases, deadlines and aims.
% A domain gives comes(A,B), part(X,A) for each activity A of a named job or task X, and the facts of the forms that
% the two have in common.
object(A,activity) :- activity(A).
object(R,resource) :- resource(R).
init(precedes(A,B)) :- comes(A,B).
goal(done(A)) :- activity(A).
takes_weeks.

% Whatever cannot be reached in order from either end lies on a cycle, or between two.
from_start(A) :- activity(A), from_start(B) : comes(B,A).
from_end(A) :- activity(A), from_end(B) : comes(A,B).
question("These wait for each other in a circle: {all}. Which comes first?", A) :-
    activity(A), not from_start(A), not from_end(A).

% A day and an hour may come in separate statements.
start_hour(S) :- begins(T), T = (_,X,X), time_from(T,S).
names_hours :- member(_,(_,S,E)), (S,E) != (0,day).
names_hours :- time_from((D,S,S),_), D != elapsed.
has_start :- start_hour(_).
has_start :- hours(_).
has_start :- backward.
has_start :- begins(_), not names_hours.
has_start :- clock(date), not first_day_unknown, not names_hours.
question("At what time does the work start?") :- clock(_), not has_start.
question("When does the work start: at {} or at {}?", time(S), time(T)) :- start_hour(S), start_hour(T), S < T.
question("When does the work start: on {} or on {}?", day(D), day(E)) :- begins((D,_,_)), begins((E,_,_)), D < E, E != any.
question("On which day does the work start?") :- first_day_unknown, not backward.
not_during(working,0,S) :- schedule_start(S).
not_during(open(A),0,S) :- schedule_start(S), unattended(A), flexible.

only(working,L) :- hours(L).
only_in_period(working,L,"the working hours") :- hours(L).
never(working,L) :- holidays(L).
never(available(R),L) :- busy(R,L), resource(R).
only(available(R),L) :- free(R,L), resource(R).
only_in_period(available(R),L,R) :- free(R,L), resource(R).
not_during(available(R),0,S) :- arrives(R,T), resource(R), time_from(T,S).
assumption("Hours without a day hold on every day.") :- period(L), member(L,(any,_,_)).
assumption("The working hours are those of the task's zone, also for {all}.", R) :- hours(_), zone(R,_), not free(R,_).
init(out_of_days) :- flexible, not all_due(_).
at_horizon(out_of_days) :- flexible, not all_due(_).
% Only flexible.pddl can say that the days ran out.
flexible :- past_horizon.

% A wait goes on by itself, unless it is counted in working days.
forbids_pause(A) :- unbroken(X), part(X,A).
allows_pause(A) :- may_pause(X), part(X,A).
forbids_pause(A) :- none_pauses, part(_,A), not allows_pause(A).
pauses(A) :- allows_pause(A).
pauses(A) :- all_pause, part(_,A), not forbids_pause(A).
pauses_if_long(A) :- part(_,A), not forbids_pause(A).
pauses(A) :- lifted(unbroken), pauses_if_long(A).
question("Can {all} pause or not?", X) :- may_pause(X), unbroken(X).
question("Can work pause or not?") :- all_pause, none_pauses.
assumption("Longer than any opening, and so paused over breaks: {all}.", A) :- pausing(A,_), not pauses(A).
assumption("Paused work keeps its people and equipment.") :- pausing(A,W), involves(A,W,_).
liftable(unbroken,"Work that fits into one opening is not interrupted.") :-
    period(_), pauses_if_long(A), way(A,W), not pausing(A,W).

starts_on_mark(A) :- part(_,A).
marks(hour) :- on_the_hour.
marks(hour/2) :- on_the_half_hour.
marks(hour/4) :- on_the_quarter_hour.

not_during(open(A),0,S) :- release(X,T), part(X,A), time_from(T,S).
not_during(open(A),E,forever) :- due(X,T), part(X,A), time_by(T,E).
ends_all(E) :- all_due(T), time_by(T,E).
not_during(working,E,forever) :- ends_all(E).
not_during(open(A),E,forever) :- ends_all(E), unattended(A), flexible.
question("When is everything due: at {} or at {}?", time(E), time(F)) :-
    all_due(S), all_due(T), time_by(S,E), time_by(T,F), E < F.
starts_within(A,S,S) :- pinned(A,T), T = (_,X,X), time_from(T,S).
starts_within(A,S,E) :- pinned(A,T), T = (_,X,Y), X < Y, time_from(T,S), time_by(T,E).

% "One more" and "one fewer" count from the stated number, or else from one.
stated_number(X,N) :- number(N,X).
stated_number(X,1) :- counted_up(X), not number(_,X).
counted_up(X) :- more(_,X).
counted_up(X) :- fewer(_,X).
how_many(X,N+M) :- stated_number(X,N), M = #sum { K,P : said(P,more,(K,X)); -K,P : said(P,fewer,(K,X)) }.
question("How many of {} are there: {} or {}?", X, M, N) :- number(M,X), number(N,X), M < N.
question("How many of {all} are there?", X) :- how_many(X,N), N < 0.

% The aim.
has_costs :- hourly_rate(_,_).
has_costs :- fee(_,_,_).
aim(backward) :- backward.
aim(lateness) :- target(_,_).
aim(cost) :- has_costs, not soonest, not backward, not target(_,_).
wanted_by(X,E,N) :- target(X,T), time_by(T,E), weight(X,N).
wanted_by(X,E,1) :- target(X,T), time_by(T,E), not weight(X,_).
assumption("The least lateness is best, in minutes times weight, and then the earliest finish.") :- aim(lateness).
assumption("The least cost is best, and then the earliest finish.") :- aim(cost).
assumption("Costs play no part in the aim.") :- has_costs, not aim(cost).
question("Is the aim to start late or to finish early?") :- backward, soonest.
question("Is the aim to start late or to keep the cost low?") :- backward, cheapest.
question("Is the aim to finish early or to keep the cost low?") :- cheapest, soonest.
question("Must {all} be on time? With another aim, a date has to be a deadline.", X) :-
    target(X,_), 1 { backward; cheapest }.
question("What does anything cost?") :- cheapest, not has_costs.
question("When should {} finish: at {} or at {}?", X, time(E), time(F)) :- wanted_by(X,E,_), wanted_by(X,F,_), E < F.
question("What is the weight of {}: {} or {}?", X, M, N) :- weight(X,M), weight(X,N), M < N.
question("By when should {all} finish? A weight counts only for lateness.", X) :- weight(X,_), not target(X,_).
question("What does {} cost: {} or {}?", R, M, N) :- hourly_rate(R,M), hourly_rate(R,N), M < N.

last_deadline(M) :- backward, due(_,_), not all_due(_), M = #max { E : due(_,T), time_by(T,E) }.
not_during(working,E,forever) :- last_deadline(E).
not_during(open(A),E,forever) :- last_deadline(E), unattended(A).
liftable(last_deadline,"Everything is done by the last deadline.") :- last_deadline(_).
liftable(start,"The work can start from {}.", time(S)) :- backward, not start_hour(_), schedule_start(S).
question("By when is everything due?") :- backward, not due(_,_), not all_due(_).
