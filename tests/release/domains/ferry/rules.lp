init(ferry_empty).
assumption("The ferry starts empty.").
question("Where is the ferry?") :- not ferry_start(_).
question("Where is {all} at the start?", C) :- is(C,car), not car_start(C,_).
question("Is {} at {} or at {}?", C, P, Q) :- car_start(C,P), car_start(C,Q), P < Q.
