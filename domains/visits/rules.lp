object(you,resource).
label(you,"you").
resource(you).
init(traveller(you)).
maximize(completed).
assumption("The more visits, the better.") :- not most, not must_all.

% A stop is someone or something to see, a place, or both.
sited(X,P) :- at(X,P).
sited(X,P) :- at_during(X,P,_).
hours(X,L) :- at_during(X,_,L).
hours(X,L) :- available(X,L).
sought(X) :- sited(X,_).
sought(X) :- hours(X,_).
sought(X) :- closed(X,_).
sought(X) :- stay(X,_).
sought(X) :- wanted(X).
sought(X) :- must(X).
sought(X) :- appointment(X,_).
sought(X;Y) :- order(X,Y).
% The hours of a place where someone waits limit that visit, and are no visit of their own.
venue(P) :- sited(X,P), X != P, not stay(P,_), not wanted(P), not must(P), not sited(P,_).
target(X) :- sought(X), not venue(X).
on_map(P;Q) :- trip(P,Q,_).
site(X,P) :- sited(X,P).
site(X,X) :- target(X), not sited(X,_), on_map(X).
site(X,X) :- target(X), not sited(X,_), any_trip(_).
site(X,X) :- target(X), not sited(X,_), origin(X).

activity(visit(X)) :- target(X).
object(visit(X),activity) :- target(X).
label(visit(X),"visit {}",X) :- target(X).
lasts(visit(X),T) :- stay(X,T).
lasts(visit(X),T) :- target(X), any_stay(T), not stay(X,_).
uses(A,you,1) :- activity(A).
init(held_at(visit(X),P)) :- target(X), site(X,P).
init(precedes(visit(X),visit(Y))) :- order(X,Y), target(X), target(Y).
required(X) :- must(X).
required(X) :- must_all, target(X).
required(X) :- appointment(X,_), target(X).
goal(done(visit(X))) :- required(X).
init(optional(visit(X))) :- target(X), not required(X).

finish(P) :- ends_at(P).
stop(P) :- target(X), site(X,P).
place(P) :- stop(P).
place(P) :- origin(P).
place(P) :- finish(P).
object(P,place) :- place(P).
init(here(P); may_leave(P)) :- origin(P).
goal(here(P)) :- finish(P).

leg(P,Q) :- origin(P), stop(Q), P != Q.
leg(P,Q) :- stop(P), stop(Q), P != Q.
leg(P,Q) :- stop(P), finish(Q), P != Q.
leg(P,Q) :- origin(P), finish(Q), P != Q, not required(_).
takes(P,Q,T) :- trip(P,Q,T).
takes(P,Q,T) :- trip(Q,P,T), not trip(P,Q,_).
takes(P,Q,T) :- any_trip(T), place(P), place(Q), not trip(P,Q,_), not trip(Q,P,_).
init(road(P,Q)) :- leg(P,Q).
value(distance(P,Q),seconds(T)) :- leg(P,Q), takes(P,Q,T).
assumption("A trip takes as long in both directions, unless both are given.") :- leg(P,Q), trip(Q,P,_), not trip(P,Q,_).

only(open(visit(X)),L) :- hours(X,L), target(X).
only_in_period(open(visit(X)),L,X) :- hours(X,L), target(X).
only(open(visit(X)),L) :- hours(P,L), venue(P), sited(X,P), target(X).
never(open(visit(X)),L) :- closed(X,L), target(X).
never(open(visit(X)),L) :- closed(P,L), venue(P), sited(X,P), target(X).
fixed(X,S) :- appointment(X,T), T = (_,C,C), time_from(T,S), target(X).
not_during(open(visit(X)),0,S; open(visit(X)),S+T,forever) :- fixed(X,S), lasts(visit(X),T).
not_during(open(visit(X)),0,S; open(visit(X)),E,forever) :-
    appointment(X,T), T = (_,0,day), time_from(T,S), time_by(T,E), target(X).
assumption("Any time suits {all}.", X) :- target(X), not only(open(visit(X)),_), not appointment(X,_), not closed(X,_).

only(working,L) :- out(L).
never(available(you),L) :- busy(L).
own_day(D) :- starts((D,_,_)), D != any.
own_day(D) :- out(L), member(L,(D,_,_)), D != any.
own_day(D) :- ends_by((D,_,_)), D != any.
last_day(M) :- M = #max { 0; D : own_day(D) }.
in_play(0..M) :- last_day(M).
midnight(N) :- last_day(M), calendar_day(M,_,_,N).
begins(S) :- starts(T), T = (_,C,C), time_from(T,S).
not_during(working,0,S) :- schedule_start(S).
deadline(E) :- ends_by(T), T = (any,_,_), last_day(M), M > 0, occurs(T,M,_,E).
deadline(E) :- ends_by(T), T = (any,_,_), last_day(0), time_by(T,E).
deadline(E) :- ends_by(T), T = (D,_,_), D != any, time_by(T,E).
not_during(working,E,forever) :- deadline(E).
overnight :- member(_,(_,_,E)), E > day.
overnight :- deadline(E), midnight(N), E > N.
overnight :- fixed(X,S), appointment(X,(any,_,_)), lasts(visit(X),T), midnight(N), S+T > N.
% After a start in the evening, the small hours are those of the coming night.
overnight :- hours(_,L), member(L,(any,_,E)), E <= 6*hour, schedule_start(S), S >= 18*hour.
not_during(working,N,forever) :- midnight(N), not deadline(_), not overnight, not lifted(day_end).
not_during(working,N+6*hour,forever) :- midnight(N), not deadline(_), overnight, not lifted(day_end).
not_during(working,N+day,forever) :- midnight(N), not deadline(_), lifted(day_end).
liftable(day_end,"The day ends at midnight.") :- not deadline(_), not out(_), not overnight.
liftable(day_end,"The night ends at 06:00.") :- not deadline(_), not out(_), overnight.

assumption("A night is spent wherever the route has got to. No trip back is planned for it.") :- last_day(M), M > 0.

has_start :- begins(_).
has_start :- out(L), member(L,(_,S,_)), S > 0.
other_day(D) :- member(_,(D,_,_)), D != any, D != 0.
other_day(D) :- appointment(_,(D,_,_)), D != any, D != 0.
question("Whom or what do you want to visit?") :- not target(_).
question("Where do you start?") :- not origin(_).
question("Where do you start: at {} or at {}?", P, Q) :- origin(P), origin(Q), P < Q.
question("Where do you end: at {} or at {}?", P, Q) :- finish(P), finish(Q), P < Q.
question("At what time do you start?") :- not has_start.
question("When do you start: at {} or at {}?", time(S), time(T)) :- begins(S), begins(T), S < T.
question("On which day do you go?") :- other_day(_), not own_day(_).
question("On which day do you go?") :- closed(_,L), member(L,(D,_,_)), D != any, not own_day(_).
question("Where is {all}?", X) :- target(X), not site(X,_).
question("Where is {}: at {} or at {}?", X, P, Q) :- site(X,P), site(X,Q), P < Q.
question("How long is the visit to {all}?", X) :- target(X), not lasts(visit(X),_).
question("How long is the visit to {all}?", X) :- target(X), lasts(visit(X),0).
question("How long is the visit to {}: {} or {}?", X, seconds(S), seconds(T)) :-
    lasts(visit(X),S), lasts(visit(X),T), S < T.
question("When is the visit to {}: at {} or at {}?", X, time(S), time(T)) :- fixed(X,S), fixed(X,T), S < T.
unknown(P,Q) :- leg(P,Q), not takes(P,Q,_).
question("How long is the trip to {all} from {}?", Q, P) :- unknown(P,Q), P < Q.
question("How long is the trip to {all} from {}?", Q, P) :- unknown(P,Q), not unknown(Q,P).
question("How long is the trip from {} to {}: {} or {}?", P, Q, seconds(S), seconds(T)) :-
    leg(P,Q), takes(P,Q,S), takes(P,Q,T), S < T.
question("Which comes first: {} or {}?", X, Y) :- order(X,Y), order(Y,X), X <= Y.
