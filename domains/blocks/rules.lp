% stated(When, Block, Support): When is start or goal, and a support is a block, table or arm.
stated(start,B,S) :- start_on(B,S).
stated(start,B,table) :- start_table(B).
stated(start,B,arm) :- start_held(B).
stated(goal,B,S) :- goal_on(B,S).
stated(goal,B,table) :- goal_table(B).
stated(goal,B,arm) :- goal_held(B).

upward(start,L) :- start_up(L).
upward(goal,L) :- goal_up(L).
downward(start,L) :- start_down(L).
downward(goal,L) :- goal_down(L).
stated(W,B,table) :- upward(W,L), first(L,B).
stated(W,B,S) :- upward(W,L), next(L,S,B).
stated(W,B,table) :- downward(W,L), last(L,B).
stated(W,B,S) :- downward(W,L), next(L,B,S).

rests(W,B,S) :- stated(W,B,S).
rests(start,B,table) :- start_rest, is(B,block), not stated(start,B,_).
rests(goal,B,table) :- goal_rest, is(B,block), not stated(goal,B,_).
rests(goal,B,table) :- goal_all_but(L), is(B,block), not member(L,B), not stated(goal,B,_).
rests(goal,B,S) :- goal_stay, rests(start,B,S), not stated(goal,B,_).

% The foot of a pile stands on the table, since the task names nothing else under it.
foot(S) :- stated(start,_,S), is(S,block), not stated(start,S,_), not start_rest.
at_start(B,S) :- rests(start,B,S).
at_start(B,table) :- foot(B).
assumption("On the table at the start, as nothing is said to be underneath: {all}.", B) :- foot(B).

init(on(B,S)) :- at_start(B,S), is(S,block).
init(on_table(B)) :- at_start(B,table).
init(holding(B)) :- at_start(B,arm).
init(clear(B)) :- is(B,block), not at_start(_,B), not at_start(B,arm).
init(arm_empty) :- not start_held(_).
assumption("The arm starts empty.") :- not start_held(_), not start_empty.

goal(on(B,S)) :- rests(goal,B,S), is(S,block).
goal(on_table(B)) :- rests(goal,B,table).
goal(holding(B)) :- rests(goal,B,arm).
% Otherwise a block would count as uncovered while the one that was on it still hangs in the arm.
sets_down :- goal_clear(_), not goal_held(_), not goal_empty.
goal(arm_empty) :- sets_down.
assumption("The arm ends empty.") :- sets_down.
assumption("Free to end on anything: {all}.", B) :- is(B,block), not rests(goal,B,_), goal(_).

label(table, "the table"). label(arm, "the arm").
label(start, "at the start"). label(goal, "in the end").

question("Where is {all} at the start?", B) :- is(B,block), not at_start(B,_).
question("Where is {} {}: on {} or on {}?", B, W, S, T) :- rests(W,B,S), rests(W,B,T), S < T.
question("Only one thing fits on {} {}. Is it {} or {}?", S, W, A, B) :-
    rests(W,A,S), S != table, rests(W,B,S), A < B.
question("The arm holds {} {}, so {} cannot be on it. Which is right?", S, W, B) :- rests(W,S,arm), rests(W,B,S).
question("Is {} clear at the start, or is {} on it?", S, B) :- start_clear(S), at_start(B,S).
question("Should {} end clear, or with {} on it?", S, B) :- goal_clear(S), rests(goal,B,S).
question("Is the arm empty at the start, or does it hold {}?", B) :- start_empty, start_held(B).
question("The task speaks of {} blocks, but names {}. What are the others, and where are they?", N, M) :-
    block_count(N), M = #count { B : is(B,block) }, M < N.

% A block that is neither at the foot of a pile nor above one is part of a loop.
on_block(W,B) :- rests(W,B,S), is(S,block).
supported(W,B) :- is(B,block), W = (start;goal), not on_block(W,B).
supported(W,B) :- rests(W,B,S), supported(W,S).
question("{all} would rest on each other in a loop {}. Which is at the bottom?", B, W) :-
    on_block(W,B), not supported(W,B).

#program check.
start_on(B,S) :- given_init(on(B,S)).
start_table(B) :- given_init(on_table(B)).
start_clear(B) :- given_init(clear(B)).
start_held(B) :- given_init(holding(B)).
start_empty :- given_init(arm_empty).
goal_on(B,S) :- given_goal(on(B,S)).
goal_table(B) :- given_goal(on_table(B)).
goal_clear(B) :- given_goal(clear(B)).
goal_held(B) :- given_goal(holding(B)).
question("Where is {all} at the start?", B) :- foot(B).
question("Nothing is on {}, but (clear {}) is missing.", B, B) :- init(clear(B)), not start_clear(B).
question("The arm holds nothing, but (arm-empty) is missing.") :- init(arm_empty), not start_empty.

% During a run, a sensor need only say where the blocks are.
#program observe.
derived(clear; arm_empty).
init(clear(B)) :- is(B,block), not given_init(on(_,B)), not given_init(holding(B)).
init(arm_empty) :- not given_init(holding(_)).

% What holds in every state that meets a goal. A pile's end is open unless the goal closes it.
#program complete.
piled(B) :- given_goal(on(B,_)).
piled(B) :- given_goal(on(_,B)).
holdable(B) :- is(B,block), not piled(B), not given_goal(on_table(B)), not given_goal(clear(B)),
    not given_goal(arm_empty), not given_goal(holding(_)).
goal(arm_empty) :- not holdable(_), not given_goal(holding(_)).
bottom(B) :- is(B,block), not given_goal(on(B,_)), not given_goal(holding(B)).
reaches(B,B) :- bottom(B).
reaches(B,A) :- reaches(B,S), given_goal(on(A,S)).
pile(B,T) :- reaches(B,T), not given_goal(on(_,T)).
open_tops(N) :- N = #count { T : pile(_,T), not given_goal(clear(T)) }.
open_bottoms(N) :- N = #count { B : bottom(B), not given_goal(on_table(B)) }.
goal(on_table(B)) :- pile(B,T), not holdable(B), open_tops(0).
goal(on_table(B)) :- pile(B,T), not holdable(B), open_tops(1), not given_goal(clear(T)).
goal(clear(T)) :- pile(B,T), not holdable(T), open_bottoms(0).
goal(clear(T)) :- pile(B,T), not holdable(T), open_bottoms(1), not given_goal(on_table(B)).
