% What the scheduling domains share. Times are in seconds from the first day's midnight.
% A domain gives activity/1, lasts/2, resource/1, uses/3 and limit/2, and any of only/2, never/2 and never_for/3.
#const day = 86400.
#const hour = 3600.
#const forever = 2000000000.

init(working).
init(pending(A); open(A)) :- activity(A).
init(available(R)) :- resource(R).
init(needs(A,R)) :- uses(A,R,_), not lasts(A,0).
value(completed,0) :- not flexible.
value(length(A),seconds(T)) :- activity(A), lasts(A,T), not flexible.
value(amount(A,R),N) :- uses(A,R,N), not lasts(A,0).
value(free(R),N) :- resource(R), limit(R,N).
value(free(R),1) :- resource(R), not limit(R,_).

only_in_period(F,L) :- only(F,L).
never_in_period(F,L) :- never(F,L).
% never_for(F,Time,Duration) is a period that is given by its start and its length.
not_during(F,S,S+T) :- never_for(F,X,T), occurs(X,_,S,_).

% What each way of doing an activity needs open. From this llmp works out how long repeating hours have to go on.
way(A,nobody) :- activity(A), not chooses(A).
takes_time(A,nobody,T) :- way(A,nobody), lasts(A,T), not timed_by(A,nobody,_).
needs_open(A,W,open(A)) :- way(A,W).
needs_open(A,W,working) :- way(A,W), not unattended(A).
needs_open(A,W,available(R)) :- way(A,W), uses(A,R,_).

% A period as the clock shows it on each of the days that the domain has in_play/1.
period(L) :- only(_,L).
period(L) :- never(_,L).
on_day(L,D,S,E) :- period(L), member(L,(D,S,E)), D != any.
on_day(L,D,S,E) :- period(L), member(L,(any,S,E)), in_play(D).

% Where the domain says that the schedule runs `overnight`, "until 5pm" does not begin again at midnight.
not_during(F,N,N+E) :- overnight, only(F,L), member(L,(any,0,E)), 6*hour < E, E < day,
    in_play(D), not in_play(D+1), calendar_day(D,_,_,N).

% Hours that repeat may have an exception.
question("Is {} busy or free from {} to {}?", R, time(D,S), time(D,E)) :-
    only(available(R),L), member(L,(D,S,E)), never(available(R),M), member(M,(D,B,C)), B <= S, E <= C, not usual(L,D).
usual(L,D) :- recurs(L), member(L,(D,_,_)), D != any.
usual(L,D) :- by_weekday(L), member(L,(D,_,_)), takes_weeks.
