starts(X,P) :- start(X,P).
starts(R,P) :- robot_start(R,P).
init(robot_at(R,P)) :- starts(R,P), is(R,robot).
init(item_at(I,P)) :- starts(I,P), is(I,item), not held(_,I).
init(carrying(R,I)) :- held(R,I).

% With no door named, the floor is open, unless distances name the ways.
has_doors :- connects(_,_).
has_doors :- one_way(_,_).
has_distances :- distance(_,_,_).
is_open :- not has_doors, not has_distances.
is_open :- not has_doors, other_distance(_).
way(A,B; B,A) :- connects(A,B).
way(A,B) :- one_way(A,B).
way(A,B) :- is(A,room), is(B,room), is_open.
way(A,B) :- apart(A,B,_), not has_doors.
init(door(A,B)) :- way(A,B), A != B, not blocked(A,B), not blocked(B,A).
assumption("Every room opens onto every other, as no doors are named.") :- is_open, not blocked(_,_).
assumption("Rooms open onto each other, except where the way is blocked.") :- is_open, blocked(_,_).
assumption("Robots move only between rooms whose distance is given, as no doors are named.") :-
    not has_doors, not is_open.

pddl_variant("delivery-distances") :- 1 { has_distances; other_distance(_); handling(_); soonest }.
apart(A,B,N; B,A,N) :- distance(A,B,N).
length(A,B,N) :- init(door(A,B)), apart(A,B,N).
length(A,B,N) :- init(door(A,B)), other_distance(N), not apart(A,B,_).
length(A,B,1) :- init(door(A,B)), pddl_variant(_), not has_distances, not other_distance(_).
value(move_cost(A,B),N) :- length(A,B,N).
value(handling_cost,N) :- handling(N).
value(handling_cost,1) :- pddl_variant(_), not handling(_).
assumption("Picking up or setting down an item costs 1.") :- has_distances, not handling(_).
question("How far is it between {} and {}? Or say \"distance: every other move is 1\".", A, B) :-
    init(door(A,B)), has_distances, not length(A,B,_), 1 { A < B; not init(door(B,A)) }.
question("How far is {all} from the other rooms? Or say \"distance: every other move is 1\".", A) :-
    is(A,room), not has_doors, not is_open, not apart(A,_,_).
question("How far is it between {} and {}: {} or {}?", A, B, N, M) :- apart(A,B,N), apart(A,B,M), A < B, N < M.
question("Is there a door between {} and {}? Their distance is given, but no door.", A, B) :-
    distance(A,B,_), has_doors, not way(A,B), not way(B,A).
question("How far is every other move: {} or {}?", N, M) :- other_distance(N), other_distance(M), N < M.
question("What does picking up or setting down cost: {} or {}?", N, M) :- handling(N), handling(M), N < M.

no_step_with(R) :- out_of_use(R).
init(shares_work(R)) :- soonest, is(R,robot).
assumption("Robots work side by side, and a step lasts as long as it costs.") :- soonest.
question("Which is the aim: the soonest finish, or the least cost?") :- soonest, cheapest.

item_count(N) :- N = #count { I : is(I,item) }.
own_limit(R,N) :- capacity(R,N).
own_limit(R,N) :- unlimited(R), item_count(N).
stated_limit(R,N) :- own_limit(R,N).
stated_limit(R,N) :- is(R,robot), common_capacity(N), not own_limit(R,_).
limit(R,N) :- stated_limit(R,N).
limit(R,1) :- is(R,robot), not stated_limit(R,_).
assumption("One item at a time is the limit for {all}.", R) :- is(R,robot), not stated_limit(R,_), not out_of_use(R).

carried(R,N) :- is(R,robot), N = #count { I : held(R,I) }.
level(R,K) :- limit(R,N), item_count(M), K = 0..M, K <= N.
object(load(K),load) :- level(_,K).
init(can_add(R,load(K-1),load(K))) :- level(R,K), K > 0.
init(has_load(R,load(N))) :- carried(R,N), level(R,N).

origin(X,P) :- starts(X,P).
origin(I,P) :- held(R,I), starts(R,P).
stated_end(X,P) :- end(X,P).
stated_end(R,P) :- robot_end(R,P).
stated_end(R,P) :- returns(R), starts(R,P).
stated_end(I,P) :- end_at_start_of(I,X), origin(X,P).
ends(X,P) :- stated_end(X,P).
ends(I,P) :- rest_end(P), is(I,item), not stated_end(I,_).
ends(I,P) :- all_but_end(L,P), is(I,item), not member(L,I), not stated_end(I,_).
goal(robot_at(R,P)) :- ends(R,P), is(R,robot).
goal(item_at(I,P)) :- ends(I,P), is(I,item).
assumption("No destination is given for {all}.", I) :- is(I,item), not ends(I,_), not wanted(I), goal(_).

question("Which robot does the carrying, and where does it start?") :- not is(_,robot).
question("Where is {all} at the start?", R) :- is(R,robot), not starts(R,_), not out_of_use(R).
question("Where is {all} at the start?", I) :- is(I,item), not starts(I,_), not held(_,I).
question("Where is {} at the start: in {} or in {}?", X, P, Q) :- starts(X,P), starts(X,Q), P < Q.
question("Is {} in {} at the start, or does {} hold it?", I, P, R) :- starts(I,P), held(R,I), not starts(R,P).
question("Who holds {}: {} or {}?", I, R, S) :- held(R,I), held(S,I), R < S.
question("Where should {} end: in {} or in {}?", X, P, Q) :- ends(X,P), ends(X,Q), P < Q.
question("Where should {all} go?", I) :- wanted(I), not ends(I,_).
question("How many items can {} carry: {} or {}?", R, N, M) :- limit(R,N), limit(R,M), N < M.
question("{} holds {} items, but can carry {}. How many can it carry?", R, N, M) :- carried(R,N), limit(R,M), N > M.

#program check.
start(X,P) :- given_init((robot_at(X,P); item_at(X,P))).
held(R,I) :- given_init(carrying(R,I)).
end(X,P) :- given_goal((robot_at(X,P); item_at(X,P))).
unlimited(R) :- is(R,robot).
question("{} needs exactly one has-load fact.", R) :- is(R,robot), 1 != #count { L : given_init(has_load(R,L)) }.

% During a run, a robot's load follows what it is seen to carry. Its ladder of loads grows with the items.
#program observe.
derived(has_load; can_add).
items(N) :- N = #count { I : is(I,item) }.
holding(R,N) :- is(R,robot), N = #count { I : given_init(carrying(R,I)) }.
link(R,A,B) :- given_init(can_add(R,A,B)).
ladder_length(R,N) :- is(R,robot), N = #count { A,B : link(R,A,B) }.
old_rung(R,0,L) :- link(R,L,_), not link(R,_,L).
old_rung(R,0,L) :- given_init(has_load(R,L)), not link(R,_,_).
old_rung(R,K+1,B) :- old_rung(R,K,A), link(R,A,B), ladder_length(R,N), K < N.

own_most(R,N) :- capacity(R,N).
own_most(R,N) :- unlimited(R), items(N).
stated_most(R,N) :- own_most(R,N).
stated_most(R,N) :- is(R,robot), common_capacity(N), not own_most(R,_).
most(R,N) :- stated_most(R,N).
most(R,N) :- first_init(has_load(R,_)), not stated_most(R,_), N = #count { A,B : first_init(can_add(R,A,B)) }.
most(R,1) :- is(R,robot), not stated_most(R,_), not first_init(has_load(R,_)).
assumption("One item at a time is the limit for {}.", R) :- is(R,robot), not stated_most(R,_), not old_rung(R,0,_).
assumption("{} is seen to hold {} items, which is over its limit.", R, N) :- holding(R,N), most(R,M), N > M.

needed(R,K) :- most(R,N), items(M), K = 0..M, K <= N.
needed(R,0..N) :- holding(R,N).
object(load(R,K),load) :- needed(R,K), not old_rung(R,K,_).
rung(R,K,load(R,K)) :- object(load(R,K),load).
rung(R,K,L) :- old_rung(R,K,L).
init(can_add(R,A,B)) :- rung(R,K,A), rung(R,K+1,B), needed(R,K+1).
init(can_add(R,A,B)) :- rung(R,K,A), rung(R,K+1,B), most(R,N), K < N.
init(has_load(R,L)) :- holding(R,N), rung(R,N,L).
