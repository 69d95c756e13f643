% Days count from 0 here, and from 1 in the PDDL.
#const whole_day = 86400.
#const most_days = 366.

% A travel day counts for both cities, unless the stays add up to the trip only without that.
length(T/whole_day) :- total(T).
length(T/whole_day) :- within(T).
is_flexible :- days_between(_,_,_).
is_flexible :- days_at_least(_,_).
is_flexible :- nights(_,_).
adds_up :- total(T), T/whole_day = #sum { N,C : days(N,C) }, not is_flexible, days(_,A), days(_,B), A < B.
is_unshared :- own_days.
is_unshared :- adds_up, not shared_days.
overlap(0) :- is_unshared.
overlap(1) :- not is_unshared.
is_stated :- own_days.
is_stated :- shared_days.
assumption("A travel day counts for both cities.") :- overlap(1), not is_stated.
assumption("A travel day counts for one city, since the stays add up to the whole trip.") :- overlap(0), not is_stated.

stay(C,N,N) :- days(N,C).
stay(C,N+O,N+O) :- nights(N,C), overlap(O).
stay(C,A,B) :- days_between(A,B,C).
stay(C,N,L) :- days_at_least(N,C), length(L).
city(C) :- stay(C,_,_).
city(C) :- days_at_least(_,C).
horizon(L) :- length(L).
horizon(N+O) :- not length(_), overlap(O), N = #sum { B-O,C : stay(C,_,B) }.
in_trip(0..H-1) :- horizon(H), H <= most_days.
assumption("Each city is visited once.") :- city(_).

object(on(D),day) :- in_trip(D).
label(on(D),"{}",day(D)) :- in_trip(D).
init(today(on(D))) :- in_trip(D).
only_during(today(on(D)),itself,D*whole_day,(D+1)*whole_day) :- in_trip(D).
value(number(on(D)),D+1) :- in_trip(D).
value(overlap,O) :- overlap(O).
value(arrival,1; days_used,0).
value(fewest_days,L) :- total(_), length(L).
value(fewest_days,0) :- not total(_).
init(pending(C)) :- city(C).
value(shortest(C),A; longest(C),B) :- stay(C,A,B).
goal(visited(C)) :- city(C).
goal(long_enough).

% A start or an end without a stay of its own is home.
init(here(C)) :- origin(C), not city(C).
first(C) :- origin(C), city(C).
first(C) :- city(C), not origin(_).
init(here(outset)) :- first(_).
init(link(outset,C)) :- first(C).
value(fare(outset,C),0) :- first(C).
home(C) :- finish(C), not city(C).
home(C) :- finish(C), origin(C).
init(home(C)) :- home(C).
goal(here(C)) :- finish(C).

known(C) :- city(C).
known(C) :- origin(C).
known(C) :- finish(C).
stated(A,B; B,A) :- both_ways(A,B).
stated(A,B) :- one_way(A,B).
way(A,B) :- stated(A,B).
way(A,B; B,A) :- fare(A,B,_), not stated(A,B), not stated(B,A).
way(A,B) :- fare(A,B,_).
is_open :- not stated(_,_), not fare(_,_,_).
way(A,B) :- is_open, known(A), known(B).
assumption("Every city connects with every other.") :- is_open.
link(A,B) :- way(A,B), known(A), known(B), A != B, not no_way(A,B).
init(link(A,B)) :- link(A,B).
price(A,B,N) :- link(A,B), fare(A,B,N).
price(A,B,N) :- link(A,B), fare(B,A,N), not fare(A,B,_).
price(A,B,0) :- link(A,B), not fare(_,_,_).
value(fare(A,B),N) :- price(A,B,N).
assumption("A fare is the same in both directions, unless both are given.") :- link(A,B), fare(B,A,_), not fare(A,B,_).
assumption("There is no stay in {all}, so the trip does not go there.", C) :- is(C,city), C != "outset", not known(C).

falls_on(L,D) :- during(L,D,_,_), D >= 0.
object(there(C,D),event) :- present(C,L), falls_on(L,D).
label(there(C,D),"{} on {}",C,day(D)) :- present(C,L), falls_on(L,D).
init(suits(there(C,D),C,on(D))) :- present(C,L), falls_on(L,D), in_trip(D).
object(once(C,D),event) :- sometime(C,L), opens(L,D).
label(once(C,D),"{} from {}",C,day(D)) :- sometime(C,L), opens(L,D).
opens(L,D) :- sometime(_,L), D = #min { E : falls_on(L,E) }, falls_on(L,_).
init(suits(once(C,F),C,on(D))) :- sometime(C,L), opens(L,F), falls_on(L,D), in_trip(D).
goal(attended(E)) :- object(E,event).
init(barred(C,on(D))) :- absent(C,L), falls_on(L,D), in_trip(D).

bound_to(C,L) :- present(C,L).
bound_to(C,L) :- sometime(C,L).
question("Which cities do you visit, and for how many days each?") :- not city(_).
question("How many days do you spend in {all}?", C) :- bound_to(C,_), not city(C).
question("How many days do you spend in {all}?", C) :- stay(C,0,_).
question("How many days do you spend in {}: {} or {}?", C, A, B) :- stay(C,A,_), stay(C,B,_), A < B.
question("How many days do you spend in {}: {} or {}?", C, A, B) :- stay(C,N,A), stay(C,N,B), A < B.
question("The trip has {} cities, but stays are given for {}. Which are they?", N, M) :-
    size(N), M = #count { C : city(C) }, M > 0, N != M, N != #count { C : known(C) }.
question("How long is the trip: {} or {} days?", A, B) :- length(A), length(B), A < B.
question("How many days is the trip? {} is not a whole number of days.", seconds(T)) :- total(T), T \ whole_day != 0.
question("How long is the trip, at most?") :- not length(_), days_at_least(_,_).
question("How long is the trip, at most?") :- not length(_), absent(_,L), recurs(L).
question("The trip has {} days, and the limit is {}. Can it be split?", H, most_days) :- horizon(H), H > most_days.
question("How many days is the trip?") :- length(0).
question("Does a travel day count for both cities, or for one?") :- shared_days, own_days.
question("Where do you start: in {} or in {}?", A, B) :- origin(A), origin(B), A < B.
question("Where do you end: in {} or in {}?", A, B) :- finish(A), finish(B), A < B.
question("On which day does the trip start?") :- first_day_unknown.
question("You are to be in {} before the trip starts. Which day is meant?", C) :- bound_to(C,L), not falls_on(L,_).
question("You are to be in {} before the trip starts. Which day is meant?", C) :- present(C,L), member(L,(D,_,_)), D < 0.
question("On which days are you in {all}?", C) :- bound_to(C,L), member(L,(any,_,_)).
question("Two spells of days for {} begin on {}. Which one holds?", C, day(D)) :-
    sometime(C,L), sometime(C,M), L < M, opens(L,D), opens(M,D).
question("What is the fare to {all} from {}?", B, A) :- link(A,B), not price(A,B,_).
question("What is the fare from {} to {}: {} or {}?", A, B, M, N) :- price(A,B,M), price(A,B,N), M < N.
