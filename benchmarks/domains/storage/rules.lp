of_depot(A) :- depot_area(A).
of_depot(A) :- grid(_,_,A), not container_area(A).
inside(A,D) :- of_depot(A), depot(D).
inside(A,C) :- container_area(A), container(C).
init(in(A,P)) :- inside(A,P).
init(in(C,P)) :- crate_start(C,A), inside(A,P).

way(A,B) :- link(A,B).
way(A,B) :- grid_right(A,B).
way(A,B) :- grid_below(A,B).
way(A,T) :- container_area(A), dock(T).
init(connected(A,B); connected(B,A)) :- way(A,B).
assumption("Neighbours on the map are connected.") :- grid(_,_,_), not neighbours.

taken(A) :- crate_start(_,A).
taken(A) :- hoist_start(_,A).
init(clear(A)) :- is(A,storearea), not taken(A).
init(available(H)) :- is(H,hoist).
assumption("No hoist starts with a crate.") :- not available.
goal(in(C,D)) :- all_stored(D), is(C,crate).

reached(A) :- hoist_start(_,A).
reached(B) :- reached(A), init(connected(A,B)).
question("How do the hoists get to {all}?", C) :- crate_start(C,A), not reached(A).
question("Which depot or container is {all} in?", A) :- is(A,storearea), 1 != #count { P : inside(A,P) }.
question("What kind of area is {all}?", A) :- is(A,area), not is(A,storearea), not is(A,transitarea).
question("Where is {all} at the start?", C) :- is(C,crate), 1 != #count { A : crate_start(C,A) }.
question("Where is {all} at the start?", H) :- is(H,hoist), 1 != #count { A : hoist_start(H,A) }.
question("Where are the {} crates?", N) :- crates(N), N != #count { C : is(C,crate) }.
question("Where are the {} hoists?", N) :- hoists(N), N != #count { H : is(H,hoist) }.
question("Which are the {} depot areas?", N) :- depot_areas(N), N != #count { A : of_depot(A) }.
question("Which are the {} container areas?", N) :- container_areas(N), N != #count { A : container_area(A) }.
question("Is {all} clear at the start?", A) :- clear(A), taken(A).
question("Which areas belong to {all}?", D) :- is(D,depot), not inside(_,D).
