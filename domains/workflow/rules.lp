% These rules serve tools that are stated. For tools that are functions, llmp reads the signatures instead.
has_tools :- listed(_).
question("Which tools are there? Carry the request out with `llmp run TASK --domain workflow --tools FILE`, or list them after \"tools:\".") :- not has_tools.
question("Is {} a tool? It is not listed after \"tools:\".", T) :- has_tools, is(T,tool), not listed(T).
question("Does {} give {} or {}? A tool gives one result.", T, A, B) :- gives(T,A), gives(T,B), A < B.
question("What does {} give?", T) :- is(T,step), not gives(T,_).
gives(T,R) :- thinks(T,R,_).
needs(T,R) :- thinks_over(T,R).
value(effort(T),1) :- is(T,step).

reached(R) :- at_hand(R).
reached(R) :- gives(T,R), reached(N) : needs(T,N).
lacking(R) :- has_tools, wanted(R), not reached(R).
lacking(N) :- lacking(R), gives(T,R), needs(T,N), not reached(N).
question("Which tool gives {}?", R) :- lacking(R), not gives(_,R).

rests_on(R,N) :- lacking(R), gives(T,R), needs(T,N), lacking(N).
rests_on(R,M) :- rests_on(R,N), rests_on(N,M).
question("These results need each other in a cycle: {all}. Which comes first?", R) :- rests_on(R,R).
