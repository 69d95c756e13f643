said_start(X,P) :- start(X,P).
said_start(X,P) :- truck_start(X,P).
said_start(X,P) :- plane_start(X,P).
said_end(X,P) :- end(X,P).
said_end(X,P) :- truck_end(X,P).
said_end(X,P) :- plane_end(X,P).
holds(V,I) :- held(V,I).
holds(V,I) :- truck_holds(V,I).
holds(V,I) :- plane_holds(V,I).

called_airport(P) :- is(P,place), word(P,("airport";"airfield";"airstrip";"aeropuerto";"aéroport";"flughafen")).
called_airport(P) :- is(P,place), word(P,"机"), word(P,"场").
airport(P) :- called_airport(P).
airport(P) :- airports(P).
airport(P) :- is(X,plane), said_start(X,P), is(P,place).
init(airport(P)) :- airport(P).

% A place's city is stated, or is part of its name, or is shared with the one airport whose name is like its own.
named_in(P,C) :- city_has(C,P).
named_in(P,C) :- is(P,place), is(C,city), mentions(P,C), not city_has(_,P).
several_airports :- airport(A), airport(B), A < B.
several_cities :- is(C,city), is(D,city), C < D.
several_cities :- several_airports.
own_city(A) :- airport(A), not named_in(A,_), several_airports.
object(city_of(A),city) :- own_city(A).
label(city_of(A), "the city of {}", A) :- own_city(A).
airport_in(A,city_of(A)) :- own_city(A).
airport_in(A,C) :- airport(A), named_in(A,C).
alike(P,A) :- is(P,place), not airport(P), not named_in(P,_), airport(A), word(P,W), word(A,W),
    1 = #count { B : airport(B), word(B,W) }.
guessed_in(P,C) :- alike(P,A), airport_in(A,C), several_cities.
guessed_in(P,C) :- is(P,place), is(C,city), not named_in(P,_), not several_cities.
in_city(P,C) :- named_in(P,C).
in_city(P,C) :- airport_in(P,C).
in_city(P,C) :- guessed_in(P,C).
assumption("{all}: taken to be in {}.", P, C) :- guessed_in(P,C).
assumption("Each of these airports serves a city of its own: {all}.", A) :- own_city(A).

one_town :- not is(_,city), not several_cities.
object(town,city) :- one_town.
in_city(P,town) :- is(P,place), one_town.
assumption("All places are in one city, as no cities are named.") :- one_town.
init(in_city(P,C)) :- in_city(P,C).

% "In Oslo" settles a place only for a plane, or where the city has a single place.
spot(X,P,P) :- is(X,movable), is(P,place), used(X,P).
spot(X,C,P) :- is(X,plane), is(C,city), used(X,C), in_city(P,C), airport(P).
spot(X,C,P) :- is(X,movable), is(C,city), used(X,C), in_city(P,C), 1 = #count { Q : in_city(Q,C) }.
used(X,P) :- said_start(X,P).
used(X,P) :- wish(X,P).
wish(X,P) :- said_end(X,P).
wish(I,P) :- rest_end(P), is(I,package), not said_end(I,_).
wish(I,P) :- all_but_end(L,P), is(I,package), not member(L,I), not said_end(I,_).
starts(X,P) :- said_start(X,S), spot(X,S,P).
ends(X,P) :- wish(X,S), spot(X,S,P).

init(at(X,P)) :- starts(X,P), not holds(_,X).
init(in(I,V)) :- holds(V,I).
goal(at(X,P)) :- ends(X,P).
assumption("No destination is given for {all}.", I) :- is(I,package), not wish(I,_), not wanted(I), goal(_).

% A city beside one of its own places only says the same thing more loosely.
question("Where in {} is {} at the start?", C, X) :- said_start(X,C), not spot(X,C,_), not pinned_start(X,C).
question("Where in {} should {} end?", C, X) :- wish(X,C), not spot(X,C,_), not pinned_end(X,C).
pinned_start(X,C) :- starts(X,P), in_city(P,C).
pinned_end(X,C) :- ends(X,P), in_city(P,C).
question("Which trucks or planes are there, and where do they start?") :- not is(_,vehicle).
question("Is {all} a truck or a plane?", V) :- is(V,vehicle), not is(V,truck), not is(V,plane).
question("Which city is {all} in?", P) :- is(P,place), not in_city(P,_).
question("Which city is {all} in?", A) :- own_city(A), city_has(C,_), not has_airport(C).
has_airport(C) :- airport_in(_,C).
% Where names do not show airports, a city that seems to lack one may only not have had it pointed out.
crosses(C,D) :- is(I,package), starts(I,P), ends(I,Q), in_city(P,C), in_city(Q,D), C != D.
question("Which place is the airport of {all}?", C) :-
    1 { crosses(C,_); crosses(_,C) }, is(C,city), not has_airport(C), is(_,plane), not called_airport(_).
question("Which city is {} in: {} or {}?", P, C, D) :- in_city(P,C), in_city(P,D), C < D.
question("Where is {all} at the start?", X) :- is(X,movable), not said_start(X,_), not holds(_,X), not only_listed(X).
only_listed(I) :- packages(I), not said_start(I,_), not holds(_,I), not wish(I,_), not wanted(I).
question("Where is {} at the start: at {} or at {}?", X, P, Q) :- starts(X,P), starts(X,Q), P < Q.
question("Is {} at {} at the start, or on board {}?", I, P, V) :- starts(I,P), holds(V,I), not starts(V,P).
question("Which vehicle holds {}: {} or {}?", I, V, W) :- holds(V,I), holds(W,I), V < W.
question("Where should {} end: at {} or at {}?", X, P, Q) :- ends(X,P), ends(X,Q), P < Q.
question("Does {} start at {}, which is in {}?", T, P, D) :-
    is(T,truck), mentions(T,C), is(C,city), starts(T,P), named_in(P,D), C != D, not mentions(T,D).
question("Does {} start at {} or at {}?", X, P, A) :-
    is(X,plane), starts(X,P), not called_airport(P), called_airport(A), named_in(P,C), named_in(A,C).
question("Where should {all} go?", I) :- wanted(I), not wish(I,_).

#program check.
start(X,P) :- given_init(at(X,P)).
held(V,I) :- given_init(in(I,V)).
city_has(C,P) :- given_init(in_city(P,C)).
airports(P) :- given_init(airport(P)).
end(X,P) :- given_goal(at(X,P)).
question("Which city is {all} in?", P) :- is(P,place), not city_has(_,P).
question("A plane starts at {}, but (airport {}) is missing.", P, P) :- airport(P), not airports(P).
