level(H,@name("n",H)) :- greatest(M), H = 0..M.
object(N,numb) :- level(_,N).
init(succ(N,M)) :- level(H,M), level(H+1,N).
init(neighbor(A,B); neighbor(B,A)) :- grid_right(A,B).
init(neighbor(A,B); neighbor(B,A)) :- grid_below(A,B).

init(height(P,N)) :- built(P,H), level(H,N).
init(height(P,N)) :- is(P,position), not built(P,_), level(0,N).
goal(height(P,N)) :- wanted(P,H), level(H,N).
goal(height(P,N)) :- is(P,position), not wanted(P,_), level(0,N), wanted(_,_).
goal_not(has_block) :- wanted(_,_).
assumption("A position has no blocks, at the start or in the end, unless its height is given.").
assumption("The robot ends without a block.") :- not empty_handed.

question("How high may the blocks go?") :- 1 != #count { M : greatest(M) }.
question("Where does the robot start?") :- 1 != #count { P : start(P) }.
question("Where is the depot?") :- not depot(_).
question("Where on the map is {all}?", P) :- is(P,position), not grid(_,_,P).
question("Does the map have {} rows?", N) :- rows(N), N != #count { R : grid(R,_,_) }.
question("Does the map have {} columns?", N) :- columns(N), N != #count { C : grid(_,C,_) }.
question("How high should {} be: {} or {}?", P, G, H) :- wanted(P,G), wanted(P,H), G < H.
question("Should {} be {} high? That is over the limit.", P, H) :- wanted(P,H), greatest(M), H > M.
question("Is {} {} high? That is over the limit.", P, H) :- built(P,H), greatest(M), H > M.
