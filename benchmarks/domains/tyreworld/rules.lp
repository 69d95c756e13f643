corner(@name("the-hub",I),@name("nuts",I),@name("w",I),@name("r",I)) :- hubs(N), I = 1..N.
object(H,hub; N,nut; W,wheel; R,wheel) :- corner(H,N,W,R).
object("boot",container).
tool("jack";"pump";"wrench").
object(T,tool) :- tool(T).
assumption("Hub, nuts, flat tyre and intact tyre of the same number belong together.").

% A word of a name says which things it stands for.
means(K,T) :- is(K,kit), word(K,T), tool(T).
means(K,W) :- is(K,kit), word(K,("flat";"flats")), corner(_,_,W,_).
means(K,R) :- is(K,kit), word(K,("intact";"spare";"spares";"new")), corner(_,_,_,R).

init(in(X,"boot")) :- packed(K), means(K,X).
init(closed("boot")) :- shut.
init(open("boot")) :- ajar.
init(unlocked("boot")).
init(intact(R); on(W,H); on_ground(H); tight(N,H); fastened(H)) :- corner(H,N,W,R).
init(not_inflated(R)) :- corner(_,_,_,R), soft.
init(inflated(R)) :- corner(_,_,_,R), pumped.
assumption("The boot is unlocked.") :- not unlocked.
assumption("The flat tyres are on the hubs.") :- not mounted.
assumption("The hubs are on the ground.") :- not grounded.
assumption("The nuts are tight.") :- not tight.
assumption("The hubs are fastened.") :- not fastened.

goal(on(R,H)) :- fit, corner(H,_,_,R).
goal(inflated(R)) :- inflate, corner(_,_,_,R).
goal(tight(N,H)) :- tighten, corner(H,N,_,_).
goal(in(X,"boot")) :- stow(K), means(K,X).
goal(closed("boot")) :- close.

question("How many hubs are there?") :- 1 != #count { N : hubs(N) }.
other_count(M) :- nuts(M).
other_count(M) :- flats(M).
other_count(M) :- spares(M).
question("There are {} hubs, so what belongs to the count of {}?", N, M) :- hubs(N), other_count(M), M != N.
question("What is {all}?", K) :- is(K,kit), not means(K,_), hubs(_).
question("Is the boot open or closed?") :- 1 != #count { 1 : shut; 2 : ajar }.
question("Are the intact tyres inflated?") :- 1 != #count { 1 : soft; 2 : pumped }.
question("Where are the intact tyres?") :- corner(_,_,_,R), not init(in(R,"boot")).
question("Are the flat tyres on the hubs or in the boot?") :- corner(_,_,W,_), init(in(W,"boot")).
question("Where is {all}?", T) :- tool(T), goal(in(T,_)), not init(in(T,_)).
