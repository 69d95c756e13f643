% What jobshop and project share: a clock, working hours, releases and deadlines.
% A domain gives comes(A,B), part(X,A) for each activity A of a named job or task X, and these forms' facts:
% begins/1, hours/1, release/2, due/2, all_due/1, busy/2 and free/2.
object(A,activity) :- activity(A).
object(R,resource) :- resource(R).
init(precedes(A,B)) :- comes(A,B).
goal(done(A)) :- activity(A).
minimize(total_time).

% Whatever cannot be reached in order from either end lies on a cycle, or between two.
from_start(A) :- activity(A), from_start(B) : comes(B,A).
from_end(A) :- activity(A), from_end(B) : comes(A,B).
question("These wait for each other in a circle: {all}. Which comes first?", A) :-
    activity(A), not from_start(A), not from_end(A).

% A day and an hour may come in separate statements, and day 0 is the day of the start.
start_hour :- begins((_,S,S)).
stated_start(S) :- begins((any,S,S)).
stated_start(D*day+S) :- begins((D,S,S)), D != any.
stated_start(D*day) :- begins((D,0,day)), D != any, not start_hour, not shift_hours.
shift_hours :- hours(L), member(L,(_,S,E)), E-S < day.
first_hours(D*day+S) :- hours(L), member(L,(D,S,E)), D != any, E-S < day.
first_hours(D*day) :- hours(L), member(L,(D,0,day)), D != any, not shift_hours.
first_hours(S) :- hours(L), member(L,(any,S,_)).
zero(S) :- stated_start(S).
zero(M) :- M = #min { S : first_hours(S) }, first_hours(_), not stated_start(_).
zero(0) :- not stated_start(_), not first_hours(_).
not_during(working,0,S) :- zero(S).
has_start :- stated_start(_).
has_start :- first_hours(_).
names_hours :- member(_,(D,S,E)), D != elapsed, (S,E) != (0,day).
names_hours :- moment((D,S,S)), D != elapsed.
question("At what time does the work start?") :- clock(_), not has_start.
question("At what time does the work start?") :- begins((_,0,day)), names_hours, not start_hour, not hours(_).
question("When does the work start: at {} or at {}?", time(S), time(T)) :- stated_start(S), stated_start(T), S < T.
has_start_day :- begins((D,_,_)), D != any.
has_start_day :- hours(L), member(L,(D,_,_)), D != any.
question("On which day does the work start?") :- clock(weekday;date), not has_start_day.

% Hours repeat for as long as the work could take: at worst, each activity waits for a day of its own.
repeats :- period(_).
repeats :- hours(_).
named_day(D) :- member(_,(D,_,_)), D != any.
named_day(D) :- moment((D,_,_)), D != any, D != elapsed.
named_day(T/day) :- moment((elapsed,T,_)).
weekly :- clock(weekday), hours(L), member(L,(D,_,_)), D != any.
days_needed(N+M) :- repeats, N = #sum { 1+T/day,A : lasts(A,T) }, M = #max { 0; D+1 : named_day(D) }.
last_day(N) :- days_needed(N), not weekly.
last_day(7*N) :- days_needed(N), weekly.
in_play(D) :- last_day(N), D = 0..730, D <= N.
not_during(working,(N+1)*day,forever) :- last_day(N), N <= 730, never(_,L), member(L,(any,_,_)).
assumption("Hours without a day hold on every day.") :- period(L), member(L,(any,_,_)).

shift(L,D,S,E) :- hours(L), member(L,(any,S,E)), in_play(D).
shift(L,D,S,E) :- hours(L), member(L,(D,S,E)), D != any.
shift(L,D+7,S,E) :- shift(L,D,S,E), weekly, in_play(D+7).
only_during(working,L,D*day+S,D*day+E) :- shift(L,D,S,E).
longest(M) :- shift_hours, M = #max { E-S : shift(_,_,S,E), E-S < day }.
longest(N*day) :- weekly, not shift_hours, N = #count { D : shift(_,D,_,_), D < 7 }, N < 7.
question("The working hours have no stretch long enough for {all}. How can that be split into shorter pieces?", A) :-
    lasts(A,T), longest(M), T > M.
assumption("Nothing is interrupted, so each piece of work fits within one stretch of working hours.") :- hours(_).

never(available(R),L) :- busy(R,L), resource(R).
only(available(R),L) :- free(R,L), resource(R).

moment(T) :- release(_,T).
moment(T) :- due(_,T).
moment(T) :- all_due(T).
span(T,Z+S,Z+S) :- moment(T), T = (elapsed,S,_), zero(Z).
span(T,D*day+S,D*day+E) :- moment(T), T = (D,S,E), D != any, D != elapsed.
span(T,S,E) :- moment(T), T = (any,S,E).
% A deadline at an hour before the start is on the next day.
overnight(T) :- moment(T), T = (any,_,E), zero(Z), E <= Z.
latest(T,E) :- span(T,_,E), not overnight(T).
latest(T,E+day) :- span(T,_,E), overnight(T).
not_during(open(A),0,S) :- release(X,T), part(X,A), span(T,S,_).
not_during(open(A),E,forever) :- due(X,T), part(X,A), latest(T,E).
not_during(working,E,forever) :- all_due(T), latest(T,E).
deadline(T) :- due(_,T).
deadline(T) :- all_due(T).
assumption("The deadline {} is on the day after the start.", time(any,E)) :- deadline(T), overnight(T), T = (_,_,E).
question("When is everything due: at {} or at {}?", time(E), time(F)) :-
    all_due(S), all_due(T), latest(S,E), latest(T,F), E < F.
question("How many of {} are there: {} or {}?", X, M, N) :- number(M,X), number(N,X), M < N.
