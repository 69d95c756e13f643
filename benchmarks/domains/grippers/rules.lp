robot(@name("robot",I),I) :- robots(N), I = 1..N.
object(R,robot) :- robot(R,_).
object(@name("room",1..N),room) :- rooms(N).
gripper(R,@name(("lgripper";"rgripper"),I)) :- robot(R,I).
object(G,gripper) :- gripper(_,G).
ball(B) :- is(B,ball), not robot(B,_).

init(free(R,G)) :- gripper(R,G).
init(at_robby(R,P)) :- start(R,P), robot(R,_).
init(at(B,P)) :- start(B,P), ball(B).
goal(at_robby(R,P)) :- end(R,P), robot(R,_).
goal(at(B,P)) :- end(B,P), ball(B).
assumption("Every gripper starts free.") :- not free.
assumption("Free to end anywhere: {all}.", B) :- ball(B), not end(B,_).

question("How many robots are there?") :- 1 != #count { N : robots(N) }.
question("Where is {all} at the start?", R) :- robot(R,_), not start(R,_).
question("Where is {all} at the start?", B) :- ball(B), not start(B,_).
question("Where is {} at the start: in {} or in {}?", X, P, Q) :- start(X,P), start(X,Q), P < Q.
question("Where should {} end: in {} or in {}?", X, P, Q) :- end(X,P), end(X,Q), P < Q.
question("Which are the {} balls?", N) :- balls(N), N != #count { B : ball(B) }.
