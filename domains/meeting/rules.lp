object(meeting,activity).
label(meeting,"meeting").
activity(meeting).
lasts(meeting,T) :- length(T).
goal(done(meeting)).
minimize(total_time) :- not latest.
maximize(total_time) :- latest.

% A group stands for its members.
group(G) :- members(G,_).
within(P,P) :- is(P,party), not group(P).
within(G,P) :- members(G,X), within(X,P).
excused(P) :- absent(X), within(X,P).
resource(P) :- within(P,P), not excused(P).
object(P,resource) :- resource(P).
uses(meeting,P,1) :- resource(P).
invited(P) :- attends(X), within(X,P).
assumption("The meeting also includes {all}.", P) :- resource(P), attends(_), not invited(P), P != "me".

never(available(P),L) :- busy(X,L), within(X,P), resource(P).
never(available(P),L) :- all_busy(L), resource(P).
never(working,L) :- all_busy(L), not resource(_).
spared(M,P) :- others_busy(M,_), member(M,X), within(X,P).
never(available(P),L) :- others_busy(M,L), resource(P), not spared(M,P).
never_for(available(P),T,N) :- busy_for(X,N,T), within(X,P), resource(P).
only(available(P),L) :- free(X,L), within(X,P), resource(P).
assumption("Only the stated times are free for {all}.", P) :- only(available(P),L), member(L,X), X != (any,0,day).
never(open(meeting),L) :- avoids(X,L), within(X,P), resource(P).
wished(L) :- prefers(X,L), within(X,P), resource(P).
only(open(meeting),L) :- wished(L).
only(working,L) :- window(L).

% A gap keeps the meeting away from someone's other appointments.
booked(P,D*day+S,D*day+E) :- never(available(P),L), on_day(L,D,S,E), E-S < day.
booked(P,D*day+S,D*day+S+T) :- never_for(available(P),(D,S,_),T), D != any.
booked(P,D*day+S,D*day+S+T) :- never_for(available(P),(any,S,_),T), in_play(D).
not_during(available(P),S-T,E+T) :- gap(T), booked(P,S,E).

% The days are those offered for the meeting, or else all that the task names.
offered(D) :- window(L), member(L,(D,_,_)), D != any.
named(D) :- member(_,(D,_,_)), D != any.
named(D) :- never_for(_,(D,_,_),_), D != any.
named(D) :- bound((D,_,_)), D != any.
in_play(D) :- offered(D).
in_play(0) :- not named(_).
in_play(D) :- named(D), not offered(_).
assumption("The meeting is on one of the days that the task names: {all}.", day(D)) :- named(D), not offered(_).
several_days :- in_play(D), in_play(E), D < E.
assumption("Hours without a day hold on every day.") :- several_days, never(_,L), member(L,(any,_,_)).
last_day(M) :- M = #max { D : in_play(D) }.
not_during(working,D*day,(D+1)*day) :- last_day(M), D = 0..M, not in_play(D).
not_during(working,(M+1)*day,forever) :- last_day(M), not overnight.
overnight :- window(L), member(L,(_,_,E)), E > day.

bound(T) :- starts_from(T).
bound(T) :- starts_by(T).
bound(T) :- ends_by(T).
ends((D,E+T)) :- starts_by((D,E,E)), length(T).
ends((D,E)) :- starts_by((D,S,E)), S < E.
ends((D,E)) :- ends_by((D,_,E)).
not_during(open(meeting),D*day,D*day+S) :- starts_from((any,S,_)), in_play(D).
not_during(open(meeting),0,D*day+S) :- starts_from((D,S,_)), D != any.
not_during(open(meeting),D*day+E,(D+1)*day) :- ends((any,E)), in_play(D).
not_during(open(meeting),D*day+E,forever) :- ends((D,E)), D != any.

% Office hours stand in for an end of the day that nobody limits.
limits(L) :- window(L).
limits(L) :- only(available(_),L).
opens(D,S) :- limits(L), on_day(L,D,S,_), not on_day(L,D,0,_).
opens(D,S) :- starts_from((any,S,_)), in_play(D).
opens(D,S) :- starts_from((D,S,S)), in_play(D).
opens(D,0) :- window(L), on_day(L,D,0,E), E <= 9*hour.
closes(D) :- limits(L), on_day(L,D,_,_), not on_day(L,D,_,day).
closes(D) :- ends((any,_)), in_play(D).
closes(D) :- ends((D,E)), E < day.
closes(D) :- opens(D,S), length(T), S+T > 17*hour.
closes(D) :- wished(L), on_day(L,D,S,_), S >= 17*hour.
not_during(working,D*day,D*day+9*hour) :- in_play(D), not opens(D,_).
not_during(working,D*day+17*hour,(D+1)*day) :- in_play(D), not closes(D).
assumption("The day starts at 09:00.") :- in_play(D), not opens(D,_).
assumption("The day ends at 17:00.") :- in_play(D), not closes(D).
assumption("The earliest slot is best.") :- not earliest, not latest.

question("How long is the meeting?") :- not length(_).
question("How long is the meeting?") :- length(0).
question("How long is the meeting: {} or {}?", seconds(S), seconds(T)) :- length(S), length(T), S < T.
question("Should the meeting be as early or as late as possible?") :- earliest, latest.
question("When can the meeting take place?") :- not clock(_).
question("On which days can the meeting be?") :- never(_,L), member(L,(D,0,day)), D != any, not offered(_).
question("From what time can the meeting start?") :- ends((any,E)), E <= 9*hour, in_play(D), not opens(D,_).
question("Who is in {all}?", G) :- group(G), not within(G,_).
