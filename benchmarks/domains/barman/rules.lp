thing(@name("shaker",1..N),shaker) :- shakers(N).
thing(@name("shot",1..N),shot) :- shots(N).
thing(@name("ingredient",1..N),ingredient) :- ingredients(N).
thing(@name("dispenser",1..N),dispenser) :- ingredients(N).
thing(@name("l",0..N-1),level) :- levels(N).
thing(("left";"right"),hand).
object(X,T) :- thing(X,T).

container(X) :- thing(X,(shaker;shot)).
init(ontable(X); clean(X); empty(X)) :- container(X).
init(handempty(H)) :- thing(H,hand).
init(dispenses(@name("dispenser",I),@name("ingredient",I))) :- ingredients(N), I = 1..N.
init(next(@name("l",I-1),@name("l",I))) :- levels(N), I = 1..N-1.
init(shaker_empty_level(S,"l0"); shaker_level(S,"l0")) :- thing(S,shaker), levels(_).
assumption("Each dispenser holds the ingredient of the same number.").
assumption("The glassware starts clean, empty and on the table.") :- not ready.
assumption("Both hands start empty.") :- not hands_empty.

question("How many shakers are there?") :- 1 != #count { N : shakers(N) }.
question("How many levels does a shaker have?") :- 1 != #count { N : levels(N) }.
question("How many shot glasses are there?") :- 1 != #count { N : shots(N) }.
question("How many ingredients are there?") :- 1 != #count { N : ingredients(N) }.
question("Which ingredients do the {} dispensers hold?", M) :- dispensers(M), ingredients(N), M != N.
question("Which glass is {all}?", X) :- is(X,shot), not thing(X,shot), shots(_).
question("Which dispenser holds {all}?", X) :- is(X,ingredient), not thing(X,ingredient), ingredients(_).
drink(C) :- is(C,beverage), not thing(C,ingredient), not is(C,ingredient).
question("What is the first ingredient of {all}?", C) :- drink(C), 1 != #count { I : first_part(C,I) }.
question("What is the second ingredient of {all}?", C) :- drink(C), 1 != #count { I : second_part(C,I) }.
question("What should {} contain: {} or {}?", S, A, B) :- served(S,A), served(S,B), A < B.
question("Which glasses take the {} cocktails?", N) :- order(N), N > #count { S : served(S,_) }.
