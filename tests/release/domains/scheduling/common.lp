% What the scheduling domains share. Times are in seconds, and a period is a list of (Day,Start,End).
% A domain gives activity/1, lasts/2, resource/1, uses/3, limit/2 and in_play/1, and any of only/2 and never/2.
#const day = 86400.
#const hour = 3600.
#const forever = 2000000000.

init(working).
init(pending(A); open(A)) :- activity(A).
init(available(R)) :- resource(R).
init(needs(A,R)) :- uses(A,R,_), not lasts(A,0).
value(completed,0).
value(length(A),seconds(T)) :- activity(A), lasts(A,T).
value(amount(A,R),N) :- uses(A,R,N), not lasts(A,0).
value(free(R),N) :- resource(R), limit(R,N).
value(free(R),1) :- resource(R), not limit(R,_).

% Hours without a day hold on every day in play.
period(L) :- only(_,L).
period(L) :- never(_,L).
on_day(L,D,S,E) :- period(L), member(L,(D,S,E)), D != any.
on_day(L,D,S,E) :- period(L), member(L,(any,S,E)), in_play(D).
only_during(F,L,D*day+S,D*day+E) :- only(F,L), on_day(L,D,S,E).
not_during(F,D*day+S,D*day+E) :- never(F,L), on_day(L,D,S,E).
% A night's hours reach into the first morning too.
not_during(F,0,E-day) :- never(F,L), member(L,(any,_,E)), E > day.

% Where the domain says that the schedule is `overnight`, the small hours are those after each day.
small_hours(L,(D+1)*day+S,(D+1)*day+E) :- overnight, period(L), member(L,(any,S,E)), E <= 6*hour, in_play(D).
only_during(F,L,S,E) :- only(F,L), small_hours(L,S,E).
not_during(F,S,E) :- never(F,L), small_hours(L,S,E).

% never_for(F,Time,Duration) is a period that is given by its start and its length.
not_during(F,D*day+S,D*day+S+T) :- never_for(F,(D,S,_),T), D != any.
not_during(F,D*day+S,D*day+S+T) :- never_for(F,(any,S,_),T), in_play(D).

question("Is {} busy or free from {} to {}?", R, time(D,S), time(D,E)) :-
    only(available(R),L), member(L,(D,S,E)), never(available(R),M), member(M,(D,B,C)), B <= S, E <= C.
