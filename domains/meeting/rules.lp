% What is said of "the meeting" holds for each of the named ones.
% In "the meeting is held in Oak", the name is no meeting of its own.
stands_for_all(S) :- is(S,session), word(S,"meeting"), 1 = #count { W : word(S,W) }.
named_session(S) :- is(S,session), not stands_for_all(S).
session(S) :- named_session(S).
session(meeting) :- not named_session(_).
meant(X,S) :- stands_for_all(X), session(S).
meant(S,S) :- named_session(S).
lasts(S,T) :- own_length(X,T), meant(X,S).
venue(S,R) :- held_in(X,R), meant(X,S).
roomless(S) :- no_room(X), meant(X,S).
several :- session(S), session(T), S < T.
label(meeting,"meeting").
object(S,activity) :- session(S).
activity(S) :- session(S).
part(S,S) :- session(S).
goal(done(S)) :- session(S).
lasts(S,T) :- length(T), session(S), not own_length(S,_).
init(precedes(S,T)) :- after(Y,X), meant(X,S), meant(Y,T).
last_slot :- latest.
maximize(total_time) :- latest, not aim(_).
% Only the flexible model can put everything as late as possible.
aim(backward) :- latest, 1 { several; marks(_); seats(_,_) }.

% A group stands for its members. With one meeting, everyone who is named attends.
group(G) :- members(G,_).
room(R) :- seats(R,_).
room(R) :- held_in(_,R).
within(P,P) :- is(P,party), not group(P).
within(G,P) :- members(G,X), within(X,P).
excused(P) :- absent(X), within(X,P).
invited(S,P) :- attends(X), within(X,P), session(S).
invited(S,P) :- own_attends(Y,X), meant(Y,S), within(X,P).
present(S,P) :- invited(S,P), not excused(P), not room(P).
present(S,P) :- session(S), not several, within(P,P), not excused(P), not room(P).
person(P) :- present(_,P).
resource(P) :- person(P).
resource(R) :- room(R).
object(R,resource) :- resource(R).
uses(S,P,1) :- present(S,P).
assumption("The meeting also includes {all}.", P) :- present(S,P), invited(S,_), not invited(S,P), P != "me".
assumption("No meeting includes {all}.", P) :- several, within(P,P), not resource(P), not excused(P).

heads(S,N) :- session(S), N = #count { P : present(S,P) }.
wants_room(S) :- session(S), seats(_,_), not roomless(S), not venue(S,_).
option(S,1,R) :- wants_room(S), heads(S,N), seats(R,M), M >= N.
uses(S,R,1) :- venue(S,R).
size_of(R,N) :- seats(R,N).
question("Where can {} be? No room seats {}.", S, N) :- wants_room(S), heads(S,N), not option(S,_,_).
question("Where can {} be? {} does not seat {}.", S, R, N) :- venue(S,R), heads(S,N), seats(R,M), M < N.
question("How many does {} seat: {} or {}?", R, M, N) :- seats(R,M), seats(R,N), M < N.

never(available(P),L) :- busy(X,L), within(X,P), resource(P).
never(available(P),L) :- all_busy(L), person(P).
never(working,L) :- all_busy(L), not person(_).
never(working,L) :- holidays(L).
spared(M,P) :- others_busy(M,_), member(M,X), within(X,P).
never(available(P),L) :- others_busy(M,L), person(P), not spared(M,P).
never_for(available(P),T,N) :- busy_for(X,N,T), within(X,P), resource(P).
only(available(P),L) :- free(X,L), within(X,P), resource(P).
only_in_period(available(P),L,X) :- free(X,L), within(X,P), resource(P).
assumption("Only the stated times are free for {all}.", P) :- only(available(P),L), member(L,X), X != (any,0,day).
never(open(S),L) :- avoids(X,L), within(X,P), present(S,P).
wished(S,L) :- prefers(X,L), within(X,P), present(S,P).
only(open(S),L) :- wished(S,L).

% A gap keeps a meeting away from someone's other appointments, and from their other meetings.
own_gap(P,T) :- needs_gap(X,T), within(X,P), person(P).
own_gap(P,T) :- gap(T), person(P).
booked(P,S,E) :- own_gap(P,_), never(available(P),L), during(L,_,S,E), E-S < day-hour.
booked(P,S,S+T) :- own_gap(P,_), never_for(available(P),X,T), occurs(X,_,S,_).
not_during(available(P),S-T,E+T) :- own_gap(P,T), booked(P,S,E).
gap_between(P,T) :- several, own_gap(P,T), T = #max { U : own_gap(P,U) }.

% The days are those offered for a meeting, or else all that the task names.
offer(working,L) :- window(L).
offer(open(S),L) :- own_window(X,L), meant(X,S).
slot(L,D,S,E) :- offer(_,L), during(L,_,S,E), calendar_day(D,_,M,N), M <= S, S < N.
offered(D) :- slot(L,D,_,_), member(L,(X,_,_)), X != any.
offered(D) :- pinned(_,(D,_,_)), D != any.
% Being busy from some day on, as one is past the end of a calendar, names no day to meet on.
endless(L) :- never(_,L), during(L,_,_,forever).
named(D) :- member(L,(D,_,_)), D != any, D >= 0, not endless(L).
named(D) :- time_from((D,_,_),_), D != any, D >= 0.
named(0) :- clock(date), not first_day_unknown.
in_play(D) :- offered(D).
in_play(0) :- not named(_).
in_play(D) :- named(D), not offered(_).
liftable(days,"The meeting is on one of the days that the task names: {all}.", day(D)) :- named(D), not offered(_).
several_days :- in_play(D), in_play(E), D < E.
assumption("Hours without a day hold on every day.") :- several_days, never(_,L), member(L,(any,_,_)).
only_during(F,L,0,0) :- offer(F,L).
only_during(F,L,S,E) :- offer(F,L), slot(L,D,S,E), in_play(D).
overnight :- offer(_,L), member(L,(_,_,E)), E > day.
day_begins(D,M) :- calendar_day(D,_,M,_).
day_begins(D+1,N) :- calendar_day(D,_,_,N).
closed_from(D,M+12*hour) :- day_begins(D,M), overnight, in_play(D-1), not in_play(D).
closed_from(D,M) :- day_begins(D,M), not in_play(D), 1 { not overnight; not in_play(D-1) }.
not_during(working,S,N) :- closed_from(D,S), calendar_day(D,_,_,N).
not_during(working,S,forever) :- closed_from(D,S), not calendar_day(D,_,_,_).

% A time without a day bounds each day.
pinned(S,T) :- starts(T), session(S).
pinned(S,T) :- own_starts(X,T), meant(X,S).
from(S,T) :- starts_from(T), session(S).
until(S,T,L) :- starts_by(T), T = (_,X,X), lasts(S,L).
until(S,T,0) :- starts_by(T), T = (_,X,Y), X < Y, session(S).
until(S,T,0) :- ends_by(T), session(S).
from(S,T) :- pinned(S,T).
until(S,T,L) :- pinned(S,T), T = (_,X,X), lasts(S,L).
until(S,T,0) :- pinned(S,T), T = (_,X,Y), X < Y.
begins_on(S,D,B) :- from(S,T), T = (_,X,X), occurs(T,D,B,_), in_play(D).
ends_on(S,D,E+L) :- until(S,T,L), T = (_,X,X), occurs(T,D,_,E), in_play(D).
not_during(open(S),M,B) :- from(S,T), T = (any,_,_), occurs(T,D,B,_), in_play(D), calendar_day(D,_,M,_).
not_during(open(S),0,B) :- from(S,T), T = (D,_,_), D != any, time_from(T,B).
not_during(open(S),E+L,N) :- until(S,T,L), T = (any,_,_), occurs(T,D,_,E), in_play(D), calendar_day(D,_,_,N).
not_during(open(S),E+L,forever) :- until(S,T,L), T = (D,_,_), D != any, time_by(T,E).
marks(hour) :- on_the_hour.
marks(hour/2) :- on_the_half_hour.
marks(hour/4) :- on_the_quarter_hour.
starts_on_mark(S) :- session(S).

% Office hours stand in for an end of the day that nobody limits. Hours in another zone speak for the day only where
% nobody is left in this one.
abroad(P) :- person(P), zone(X,_), noon(X,_,_), within(X,P).
abroad(P) :- person(P), only(available(P),L), in_other_zone(L).
all_abroad(S) :- present(S,_), abroad(P) : present(S,P).
limits(S,L) :- window(L), session(S).
limits(S,L) :- offer(open(S),L).
limits(S,L) :- present(S,P), only(available(P),L), not abroad(P).
hours_on(S,L,D,B,E) :- limits(S,L), weekly(L,D,B,E), in_play(D), not in_other_zone(L).
hours_on(S,L,D,B,E) :- limits(S,L), slot(L,D,B,E), in_play(D), in_other_zone(L).
opens(S,D) :- hours_on(S,L,D,_,_), calendar_day(D,_,M,_), not weekly(L,D,M,_).
opens(S,D) :- hours_on(S,L,D,_,E), offer(_,L), noon(here,D,T), E <= T-3*hour.
opens(S,D) :- hours_on(S,L,D,_,_), names_both_ends(L).
closes(S,D) :- hours_on(S,L,D,_,_), names_both_ends(L).
opens(S,D) :- begins_on(S,D,_).
closes(S,D) :- hours_on(S,L,D,_,_), calendar_day(D,_,_,N), not weekly(L,D,_,N).
closes(S,D) :- ends_on(S,D,_).
closes(S,D) :- hours_on(S,_,D,B,_), opens(S,D), lasts(S,L), noon(here,D,T), B+L > T+5*hour.
closes(S,D) :- begins_on(S,D,B), lasts(S,L), noon(here,D,T), B+L > T+5*hour.
closes(S,D) :- wished(S,L), weekly(L,D,B,_), noon(here,D,T), B >= T+5*hour.
usual_start(S,D) :- session(S), in_play(D), not opens(S,D), not all_abroad(S).
usual_end(S,D) :- session(S), in_play(D), not closes(S,D), not all_abroad(S).
shut_early(working,D) :- in_play(D), usual_start(S,D) : session(S).
shut_early(open(S),D) :- usual_start(S,D), not shut_early(working,D).
shut_late(working,D) :- in_play(D), usual_end(S,D) : session(S).
shut_late(open(S),D) :- usual_end(S,D), not shut_late(working,D).
not_during(F,M,T-3*hour) :- shut_early(F,D), calendar_day(D,_,M,_), noon(here,D,T), not lifted(day_start).
not_during(F,T+5*hour,N) :- shut_late(F,D), calendar_day(D,_,_,N), noon(here,D,T), not lifted(day_end).
liftable(day_start,"The day starts at 09:00.") :- usual_start(_,_).
liftable(day_end,"The day ends at 17:00.") :- usual_end(_,_).
has_hours(P) :- only(available(P),L), member(L,(_,S,E)), E-S < day.
office(P,X) :- person(P), noon(X,_,_), within(X,P), not has_hours(P).
not_during(available(P),T+5*hour,U-3*hour) :- office(P,X), noon(X,D,T), noon(X,D+1,U), not lifted(abroad).
liftable(abroad,"The day is 09:00 to 17:00 in their own zone for {all}.", P) :- office(P,_).
assumption("The earliest slot is best.") :- not earliest, not latest.

question("How long is the meeting?") :- session(meeting), not lasts(meeting,_).
question("How long is {all}?", S) :- named_session(S), not lasts(S,_).
question("How long is the meeting?") :- lasts(_,0).
question("How long is the meeting: {} or {}?", seconds(S), seconds(T)) :- length(S), length(T), S < T.
question("How long is {}: {} or {}?", X, seconds(S), seconds(T)) :- own_length(X,S), own_length(X,T), S < T.
question("Who is {all} for?", S) :- several, session(S), not invited(S,_).
question("Which meeting does that time hold for?") :- several, starts(_).
question("Should the meeting be as early or as late as possible?") :- earliest, latest.
question("When can the meeting take place?") :- not clock(_).
question("On which days can the meeting be?") :-
    never(_,L), member(L,(D,0,day)), D != any, not offered(_), 1 { first_day_unknown; not clock(date) }.
question("On which days can the meeting be?") :- endless(L), not during(L,1,_,_), not offered(_).
question("From what time can the meeting start?") :- ends_on(S,D,E), noon(here,D,T), E <= T-3*hour, usual_start(S,D).
names_days_and_hours(L) :- offer(_,L), member(L,(D,S,E)), D != any, E-S < day.
question("Two of the times offered overlap on {all}. Do they add up, or does only their overlap count? Say it in one statement, as a correction.", day(D)) :-
    offer(F,L), offer(F,M), L < M, names_days_and_hours(L), names_days_and_hours(M),
    slot(L,D,S,E), slot(M,D,B,C), S < C, B < E.
question("Who is in {all}?", G) :- group(G), not within(G,_).
