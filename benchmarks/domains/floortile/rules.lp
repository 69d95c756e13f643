% In this domain, "up" leads to the next row of the map.
init(up(B,A); down(A,B)) :- grid_below(A,B).
init(right(B,A); left(A,B)) :- grid_right(A,B).
init(clear(T)) :- is(T,tile), not start(_,T).
init(available_color(C)) :- is(C,color).

% Robots in the order of their names take the colors in the order given.
robot_rank(R,N) :- is(R,robot), N = #count { S : is(S,robot), S < R }.
color_rank(C,N) :- is(C,color), position(C,P), N = #count { D : is(D,color), position(D,Q), Q < P }.
holds(R,C) :- robot_rank(R,N), color_rank(C,N \ M), M = #count { D : is(D,color) }.
init(robot_has(R,C)) :- holds(R,C).
assumption("{} starts with {} paint.", R, C) :- holds(R,C).

question("Where on the map is {all}?", T) :- is(T,tile), not grid(_,_,T).
question("Does the map have {} rows?", N) :- rows(N), N != #count { R : grid(R,_,_) }.
question("Does the map have {} columns?", N) :- columns(N), N != #count { C : grid(_,C,_) }.
question("Where do the {} robots start?", N) :- robots(N), N != #count { R : start(R,_) }.
question("Where does {} start: at {} or at {}?", R, S, T) :- start(R,S), start(R,T), S < T.
question("Which robot starts at {}: {} or {}?", T, R, S) :- start(R,T), start(S,T), R < S.
question("Which robots are there?") :- not is(_,robot).
question("Is there any {} paint?", C) :- wanted(_,C), colors(_), not colors(C).
question("Should {} be {} or {}?", T, C, D) :- wanted(T,C), wanted(T,D), C < D.
