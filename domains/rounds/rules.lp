% Times are in seconds, lengths in metres, and loads in thousandths.
#const forever = 2000000000.
#const usual_speed = 40000.
#const usual_worth = 86400.
#const most_vehicles = 200.
#const most_calls = 2000.

% Vehicles. "There are 3 vans" makes van 1 to van 3, unless three are named.
number(N,"van") :- vans(N).
number(N,"vehicle") :- vehicles(N).
named(M) :- M = #count { V : is(V,vehicle) }.
numbered(@name(W,I),W,I) :- number(N,W), not named(N), I = 1..most_vehicles, I <= N.
object(V,vehicle) :- numbered(V,_,_).
label(V,"{} {}",W,I) :- numbered(V,W,I).
vehicle(V) :- numbered(V,_,_).
vehicle(V) :- is(V,vehicle).
question("There are {} vehicles, and {} of them have names. What are they all called?", N, M) :-
    number(N,_), named(M), M != N, is(V,vehicle), not numbered(V,_,_).
question("How many vehicles are there?") :- not vehicle(_).
question("How many vehicles are there: {} or {}?", M, N) :- number(M,_), number(N,_), M < N.
question("There are {} vehicles, and the limit is {}. Can the task be split?", N, most_vehicles) :-
    number(N,_), N > most_vehicles.

base(P) :- depot(P).
base("depot") :- is("depot",place), not depot(_).
start(V,P) :- origin(V,P).
start(V,P) :- vehicle(V), base(P), not origin(V,_).
end(V,P) :- finish(V,P), not off_from(V,_).
end(V,P) :- start(V,P), not finish(V,_), not one_way(V), not all_one_way, not off_from(V,_).
is_base(P) :- base(P).
is_base(P) :- start(_,P).
is_base(P) :- end(_,P).
init(standing(V,P)) :- start(V,P).
init(ends_at(V,P)) :- end(V,P).
init(idle(V); may_leave(V)) :- vehicle(V).
goal(parked(V)) :- vehicle(V).
assumption("Each vehicle makes one round at most, and does not reload.") :- amount(_,_,_,_), holds(_,_,_).
assumption("Every depot has the goods for any stop.") :- gets(_,_), start(_,P), start(_,Q), P < Q.
question("Where is the depot, from which {all} can start?", V) :- vehicle(V), not start(V,_).
question("Where does {} start: at {} or at {}?", V, P, Q) :- start(V,P), start(V,Q), P < Q.
question("Where does {} end: at {} or at {}?", V, P, Q) :- finish(V,P), finish(V,Q), P < Q.

% The rounds are those of the first day. A vehicle also keeps to its depot's hours.
hours(V,L) :- works(V,L).
hours(V,L) :- all_work(L), vehicle(V), not works(V,_).
hours(V,L) :- start(V,P), open(P,L).
shift(V,L,S,E) :- hours(V,L), weekly(L,0,S,E).
is_off(V) :- off_road(V).
is_off(V) :- hours(V,L), not shift(V,L,_,_).
init(on_duty(V)) :- vehicle(V), not is_off(V).
not_during(on_duty(V),0,S; on_duty(V),E,forever) :- shift(V,_,S,E).
not_during(on_duty(V),E,forever) :- end(V,P), open(P,L), weekly(L,0,_,E).
not_during(on_duty(V),0,S) :- vehicle(V), not works(V,_), begins(T), time_from(T,S).
not_during(on_duty(V),E,forever) :- vehicle(V), deadline(T), time_by(T,E).
not_during(on_duty(V),S,forever) :- off_from(V,T), time_from(T,S).
not_during(on_duty(V),0,S) :- start(V,P), not site(_,P), first_at(P,T), time_from(T,S).
not_during(on_duty(V),E,forever) :- end(V,P), not site(_,P), last_at(P,T), time_by(T,E).
is_timed(V) :- end(V,P), not site(_,P), last_at(P,_).
is_ready(V) :- start(V,P), not site(_,P), first_at(P,_).
is_unbounded(V) :- vehicle(V), clock(_), not hours(V,_), not deadline(_), not is_timed(V).
not_during(on_duty(V),E,forever) :- is_unbounded(V), calendar_day(0,_,_,E).
assumption("The rounds end by midnight.") :- is_unbounded(_).
assumption("The rounds are those of {}.", day(0)) :- clock(F), F != undated.
works_later :- hours(_,L), member(L,(D,_,_)), D != any, D > 0.
is_later(P) :- site(_,P), open(P,L), not weekly(L,0,_,_), member(L,(D,_,_)), D != any, D > 0.
is_later(P) :- site(_,P), first_at(P,(D,_,_)), D != any, D != elapsed, D > 0.
question("Rounds cover one day, {}, and the time for {all} is on another. Can each day be planned by itself?", P, day(0)) :-
    works_later, is_later(P), not may_go(P).
assumption("{all} does not work on that day.", V) :- is_off(V), not off_road(V).
question("When do the vehicles start work?") :- clock(_), vehicle(V), not hours(V,_), not begins(_), not is_ready(V).
question("{all} can have only one stretch of hours. From when to when is it?", V) :- shift(V,L,S,_), shift(V,L,T,_), S < T.
question("{all} is a depot, which cannot close for a while. From when to when is it open?", P) :-
    is_base(P), closed(P,_).

% Calls. Every place is a stop, but for depots, the ends of shipments, and those that a list of stops leaves out.
is_end(P; Q) :- ships(_,P,Q).
has_goods(P) :- gets(P,_).
has_goods(P) :- sends(P,_).
reached(P) :- first_at(P,_).
reached(P) :- last_at(P,_).
is_sought(P) :- stops(P).
is_sought(P) :- is(P,place), not stops(_).
is_sought(P) :- takes(P,_).
is_sought(P) :- reached(P).
is_sought(P) :- open(P,_).
is_sought(P) :- is_optional(P).
is_sought(P) :- must(P).
is_sought(P) :- serves(_,P).
stop(P) :- is_sought(P), not is_base(P), not is_end(P).
stop(P) :- has_goods(P), not is_base(P).
site(c(P),P) :- stop(P).
site(up(P,Q),P; down(P,Q),Q) :- ships(_,P,Q).
call(C) :- site(C,_).
used(P) :- site(_,P).
used(P) :- is_base(P).
object(C,call) :- call(C).
label(c(P),"call at {}",P) :- stop(P).
label(up(P,Q),"pick up at {} for {}",P,Q; down(P,Q),"deliver to {} from {}",Q,P) :- ships(_,P,Q).
init(site(C,P); pending(C); open(C)) :- site(C,P).
init(follows(down(P,Q),up(P,Q))) :- ships(_,P,Q).
init(barred(V,C)) :- site(C,P), never_serves(V,P).
init(barred(V,C)) :- site(C,P), serves(_,P), vehicle(V), not serves(V,P).
assumption("{all} is not among the stops, so no vehicle goes there.", P) :- is(P,place), not used(P).
question("Where do the vehicles have to go?") :- not call(_).
question("There are {} calls, and the limit is {}. Can the task be split?", N, most_calls) :-
    N = #count { C : call(C) }, N > most_calls.
question("{all} is a depot. To bring goods there, say \"carry ... from ... to ...\". Is that meant?", P) :-
    is_base(P), gets(P,(_,N)), N > 0.
question("{all} is a depot. To bring goods there, say \"carry ... from ... to ...\". Is that meant?", P) :-
    is_base(P), sends(P,(_,N)), N > 0.
question("Which one vehicle serves {}: {} or {}?", P, V, W) :- serves(V,P), serves(W,P), V < W.

lasts(C,T) :- site(C,P), takes(P,T).
lasts(C,T) :- site(C,P), all_take(T), not takes(P,_).
lasts(C,0) :- site(C,P), not all_take(_), not takes(P,_).
value(service(C),seconds(T)) :- lasts(C,T).
assumption("A call takes no time at {all}.", P) :- site(_,P), not all_take(_), not takes(P,_).
question("How long does a call at {} take: {} or {}?", P, seconds(S), seconds(T)) :-
    site(C,P), lasts(C,S), lasts(C,T), S < T.
question("{all} is a depot, and time spent there is not planned. Can the vehicles start later instead?", P) :-
    is_base(P), takes(P,T), T > 0, not site(_,P).

only_in_period(open(C),L,P) :- site(C,P), open(P,L).
never_in_period(open(C),L) :- site(C,P), closed(P,L).
first_at(P,T) :- reached_between(P,T,_).
first_at(P,T) :- reached_from(P,T).
first_at(P,T) :- reached_at(P,T).
last_at(P,T) :- reached_between(P,_,T).
last_at(P,T) :- reached_by(P,T).
last_at(P,T) :- reached_at(P,T).
not_during(open(C),0,S) :- site(C,P), first_at(P,T), time_from(T,S).
not_during(open(C),E+N,forever) :- site(C,P), last_at(P,T), time_by(T,E), lasts(C,N), N > 0.
% An opening of no length would be none at all, so it gets one second.
not_during(open(C),E,forever) :- site(C,P), last_at(P,T), time_by(T,E), lasts(C,0), not is_sharp(P,E).
not_during(open(C),E+1,forever) :- site(C,P), is_sharp(P,E), lasts(C,0).
is_sharp(P,S) :- first_at(P,T), time_from(T,S), last_at(P,U), time_by(U,S).

is_optional(P) :- optional(P).
is_optional(P) :- worth(P,_).
may_go(P) :- stop(P), is_optional(P), not must(P).
may_go(P) :- stop(P), all_optional, not must(P).
prize(c(P),M) :- may_go(P), worth(P,_), M = #max { T : worth(P,T) }.
prize(c(P),usual_worth) :- may_go(P), not worth(P,_).
value(worth(C),seconds(T)) :- prize(C,T).
value(worth(C),0) :- call(C), not prize(C,_).
value(total_cost,seconds(S)) :- S = #sum { T,C : prize(C,T) }.
goal(made(C)) :- call(C), not prize(C,_).
question("A pick-up and its delivery cannot be optional. Must {all} be served?", P) :- is_optional(P), is_end(P), not stop(P).

% Loads. A bare number counts what the others count, if they all count the same.
said_load(L) :- gets(_,L).
said_load(L) :- sends(_,L).
said_load(L) :- ships(L,_,_).
said_load(L) :- carries(_,L).
said_load(L) :- all_carry(L).
unit_named(U) :- said_load((U,_)), U != "".
is_mixed :- unit_named(U), unit_named(W), U < W.
means(U,U) :- unit_named(U).
means("",U) :- unit_named(U), not is_mixed.
means("","units") :- said_load(("",_)), 1 != #count { U : unit_named(U) }.
amount(c(P),brought,U,N) :- gets(P,(W,N)), stop(P), means(W,U).
amount(c(P),gained,U,N) :- sends(P,(W,N)), stop(P), means(W,U).
amount(up(P,Q),gained,U,N; down(P,Q),gained,U,-N) :- ships((W,N),P,Q), means(W,U).
own_limit(V,U,N) :- carries(V,(W,N)), means(W,U).
holds(V,U,N) :- own_limit(V,U,N).
holds(V,U,N) :- all_carry((W,N)), means(W,U), vehicle(V), not own_limit(V,U,_).
measure(U) :- amount(_,_,U,_).
object(m(U),measure) :- measure(U).
label(m(U),"{}",U) :- measure(U).
value(brought(C,m(U)),N) :- amount(C,brought,U,N).
value(brought(C,m(U)),0) :- call(C), measure(U), not amount(C,brought,U,_).
value(gained(C,m(U)),N) :- amount(C,gained,U,N).
value(gained(C,m(U)),0) :- call(C), measure(U), not amount(C,gained,U,_).
init(limited(V,m(U))) :- holds(V,U,_), measure(U).
value(capacity(V,m(U)),N; held(V,m(U)),0; peak(V,m(U)),0) :- holds(V,U,N), measure(U).
assumption("{all} can carry any load.", V) :- vehicle(V), measure(_), not holds(V,_,_).
question("How much in \"{}\" can the vehicles carry?", U) :- measure(U), vehicle(V), holds(V,_,_), not holds(V,U,_).
question("There are two loads to {all}. What is the whole amount?", C) :- amount(C,K,U,M), amount(C,K,U,N), M < N.
question("{all} has two capacities. Which holds?", V) :- holds(V,U,M), holds(V,U,N), M < N.

% Travel. A stated time comes first, then a stated distance, then the straight line, then "every other trip".
pace(S) :- speed(S).
pace(usual_speed) :- not speed(_).
value(speed,S) :- pace(S).
given(P,Q,T) :- trip(P,Q,T), P != Q, used(P), used(Q).
given(P,Q,(M*360+S/10-1)/(S/10)) :- road(P,Q,M), pace(S), P != Q, used(P), used(Q), not trip(P,Q,_), not trip(Q,P,_).
mapped(P) :- located(P,(_,_,_,_)), used(P).
known(P,Q,T) :- given(P,Q,T).
known(P,Q,T) :- given(Q,P,T), not given(P,Q,_).
unmapped(P) :- used(P), not mapped(P).
gap(P,Q; Q,P) :- unmapped(P), used(Q), P != Q, not known(P,Q,_), is_tabled.
is_tabled :- given(_,_,_).
is_tabled :- any_trip(_).
value(travel(P,Q),seconds(T)) :- known(P,Q,T).
value(travel(P,Q),seconds(T)) :- gap(P,Q), any_trip(T).
init(listed(P,Q)) :- known(P,Q,_), mapped(P), mapped(Q).
init(mapped(P)) :- mapped(P).
value(x(P),X; y(P),Y; z(P),Z) :- located(P,(_,X,Y,Z)), used(P).
is_by_line :- mapped(P), N = #count { Q : mapped(Q) }, N-1 > #count { Q : known(P,Q,_), mapped(Q) }.
assumption("Between coordinates, vehicles drive in straight lines.") :- is_by_line.
assumption("Vehicles drive at 40 km/h.") :- is_by_line, not speed(_).
assumption("Vehicles drive at 40 km/h.") :- road(P,Q,_), not trip(P,Q,_), not trip(Q,P,_), not speed(_).
assumption("A trip takes as long in both directions, unless both are given.") :- given(Q,P,_), not given(P,Q,_).
question("Where is {all}? Give coordinates, or the travel times.", P) :- unmapped(P), not is_tabled.
question("How long is the trip to {all} from {}?", Q, P) :- gap(P,Q), P < Q, not any_trip(_).
question("How long is the trip from {} to {}: {} or {}?", P, Q, seconds(S), seconds(T)) :- given(P,Q,S), given(P,Q,T), S < T.
question("How long is every other trip: {} or {}?", seconds(S), seconds(T)) :- any_trip(S), any_trip(T), S < T.
question("{all} has two positions. Which holds?", P) :- located(P,(F,X,Y,Z)), located(P,(G,A,B,C)), (F,X,Y,Z) < (G,A,B,C).
question("Some places have x and y, and others a latitude. Can all be given in one way?") :-
    located(_,("flat",_,_,_)), located(_,("globe",_,_,_)).
question("At which one speed do the vehicles drive?") :- speed(S), speed(T), S < T.
