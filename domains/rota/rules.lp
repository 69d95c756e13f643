% Days count from 0 here, and from 1 in the PDDL. Hours are in seconds.
#const no_limit = 1000000.
#const most_days = 190.
#const usual_rest = 39600.
#const heaviest = 1000.

person(P) :- is(P,person).
length(T/86400) :- lasts(T).
length(N) :- ends(T), time_by(T,E), N = #count { D : calendar_day(D,_,S,_), S < E }.
in_rota(D) :- calendar_day(D,_,_,_), length(N), D < N, D < most_days.
span(N) :- N = #count { D : in_rota(D) }.
week(D,D/7) :- in_rota(D).
weekday(D,W) :- calendar_day(D,W,_,_), in_rota(D), W != none.
weekday(D,D\7) :- calendar_day(D,none,_,_), in_rota(D).
weekend(D,(D+F)/7+1) :- weekday(D,W), W >= 5, weekday(0,F).
assumption("Day 1 is a Monday.") :- calendar_day(0,none,_,_), weekend(_,_).
value(days,N) :- span(N).

% Cover. Of two statements about one day, the one about fewer days holds.
said_of(X,anyone,N,L) :- needs_on(X,N,L).
said_of(X,K,N,L) :- needs_skill_on(X,N,K,L).
usual(X,anyone,N) :- needs(X,N).
usual(X,K,N) :- needs_skill(X,N,K).
breadth(L,B) :- said_of(_,_,_,L), B = #count { D : weekly(L,D,_,_), in_rota(D) }.
special(X,K,D,N,B) :- said_of(X,K,N,L), weekly(L,D,_,_), in_rota(D), breadth(L,B).
narrowest(X,K,D,B) :- special(X,K,D,_,_), B = #min { C : special(X,K,D,_,C) }.
stated(X,K,D,N) :- special(X,K,D,N,B), narrowest(X,K,D,B).
stated(X,K,D,N) :- usual(X,K,N), hours(X,D,_,_), not special(X,K,D,_,_).
asked(X,K,D,N) :- stated(X,K,D,N), N > 0, not stated(X,anyone,D,0).
by_skill(X,D) :- asked(X,K,D,_), K != anyone, not stated(X,anyone,D,_).
asked_all(X,D,N) :- asked(X,anyone,D,N).
asked_all(X,D,S) :- by_skill(X,D), S = #sum { N,K : asked(X,K,D,N) }.
need(X,anyone,D,N) :- asked_all(X,D,N), slot(X,D).
need(X,K,D,N) :- asked(X,K,D,N), slot(X,D).

hours(X,D,S,E) :- runs(X,L), weekly(L,D,S,E), in_rota(D).
slot(X,D) :- asked_all(X,D,_), hours(X,D,_,_).
slot(X,D,S,E) :- slot(X,D), hours(X,D,S,E).
object(s(X,D),slot) :- slot(X,D).
label(s(X,D),"{} on {}",X,day(D)) :- slot(X,D).
init(running(s(X,D))) :- slot(X,D).
only_during(running(s(X,D)),itself,S,E) :- slot(X,D,S,E).
value(day(s(X,D)),D+1; begins(s(X,D)),seconds(S); length(s(X,D)),seconds(E-S)) :- slot(X,D,S,E).
value(weekend(s(X,D)),K) :- slot(X,D), weekend(D,K).
value(weekend(s(X,D)),0) :- slot(X,D), not weekend(D,_).

object(n(X,K,D),need) :- need(X,K,D,_).
label(n(X,K,D),"{} for {}",K,s(X,D)) :- need(X,K,D,_).
init(asks(s(X,D),K,n(X,K,D))) :- need(X,K,D,_).
value(staffed(n(X,K,D)),0; wanted(n(X,K,D)),N) :- need(X,K,D,N).
value(fewest(n(X,K,D)),N) :- need(X,K,D,N), not short_cost(_).
value(fewest(n(X,K,D)),0) :- need(X,K,D,_), short_cost(_).
is_capped(X,anyone) :- room(X,_).
value(most(n(X,K,D)),M) :- need(X,K,D,_), is_capped(X,K), M = #min { N : room(X,N) }.
value(most(n(X,K,D)),no_limit) :- need(X,K,D,_), not is_capped(X,K).
goal(covered(n(X,K,D))) :- need(X,K,D,_).
value(short_cost,N) :- short_cost(N).
value(short_cost,0) :- not short_cost(_).
value(extra_cost,N) :- extra_cost(N).
value(extra_cost,2) :- not extra_cost(_).
init(has(P,anyone)) :- person(P).
init(has(P,K)) :- skilled(P,K).
assumption("Someone with several of a shift's skills counts for each.") :-
    need(X,J,D,_), need(X,K,D,_), J < K, skilled(P,J), skilled(P,K).

% Who may work when.
away(P,L) :- busy(P,L).
away(P,L) :- leave(P,L).
meets(L,X,D) :- away(_,L), during(L,_,A,B), slot(X,D,S,E), A < E, S < B.
barred(P,X,D) :- away(P,L), meets(L,X,D).
barred(P,X,D) :- not_then(P,X,L), during(L,D,_,_), slot(X,D).
barred(P,X,D) :- never_shift(P,X), slot(X,D).
barred(P,X,D) :- only_shifts(P,L), slot(X,D), not member(L,X).
free(P,D,A,B) :- only_free(P,L), weekly(L,D,A,B).
is_free(P,X,D) :- free(P,_,A,B), slot(X,D,S,E), A <= S, E <= B.
is_free(P,X,D) :- free(P,D,A,B), free(P,D+1,B,C), slot(X,D,S,E), A <= S, E <= C.
is_overnight :- slot(_,D,_,E), calendar_day(D,_,_,M), M < E.
assumption("Time off also rules out a night that runs into it.") :- is_overnight, away(_,_).
assumption("Time off also rules out a night that runs into it.") :- is_overnight, only_free(_,_).
barred(P,X,D) :- only_free(P,_), slot(X,D), not is_free(P,X,D).
is_skilled_for(P,X,D) :- by_skill(X,D), asked(X,K,D,_), skilled(P,K).
barred(P,X,D) :- by_skill(X,D), slot(X,D), person(P), not is_skilled_for(P,X,D).
init(barred(P,s(X,D))) :- barred(P,X,D).
init(bars(s(X,D),s(Y,D+1))) :- not_before(X,Y), slot(X,D), slot(Y,D+1).
init(apart(P,Q); apart(Q,P)) :- apart(P,Q), P != Q.
assumption("Nobody works more than one shift a day.") :- slot(X,D), slot(Y,D), X < Y.

% Limits. A person's own takes the place of the one for everyone.
own(P,contract,N) :- contract(P,N).                       general(contract,N) :- all_contract(N).
own(P,most(hours,week),N) :- most_weekly(P,N).            general(most(hours,week),N) :- all_most_weekly(N).
own(P,least(hours,week),N) :- least_weekly(P,N).          general(least(hours,week),N) :- all_least_weekly(N).
own(P,most(hours,all),N) :- most_hours(P,N).              general(most(hours,all),N) :- all_most_hours(N).
own(P,least(hours,all),N) :- least_hours(P,N).            general(least(hours,all),N) :- all_least_hours(N).
own(P,most(shifts,week),N) :- most_shifts_weekly(P,N).    general(most(shifts,week),N) :- all_most_shifts_weekly(N).
own(P,least(shifts,week),N) :- least_shifts_weekly(P,N).  general(least(shifts,week),N) :- all_least_shifts_weekly(N).
own(P,most(shifts,all),N) :- most_shifts(P,N).            general(most(shifts,all),N) :- all_most_shifts(N).
own(P,least(shifts,all),N) :- least_shifts(P,N).          general(least(shifts,all),N) :- all_least_shifts(N).
own(P,most(of(X),all),N) :- most_of(P,X,N).               general(most(of(X),all),N) :- all_most_of(X,N).
own(P,most(run,all),N) :- longest_run(P,N).               general(most(run,all),N) :- all_longest_run(N).
own(P,least(run,all),N) :- shortest_run(P,N).             general(least(run,all),N) :- all_shortest_run(N).
own(P,least(break,all),N) :- shortest_break(P,N).         general(least(break,all),N) :- all_shortest_break(N).
own(P,most(weekends,all),N) :- most_weekends(P,N).        general(most(weekends,all),N) :- all_most_weekends(N).
own(P,least(rest,all),N) :- rest(P,N).                    general(least(rest,all),N) :- all_rest(N).
given(P,K,N) :- own(P,K,N).
given(P,K,N) :- general(K,N), person(P), not own(P,K,_).
most(P,A,B,M) :- given(P,most(A,B),_), M = #min { N : given(P,most(A,B),N) }.
least(P,A,B,M) :- given(P,least(A,B),_), M = #max { N : given(P,least(A,B),N) }.

value(longest_run(P),N) :- most(P,run,all,N).
value(longest_run(P),no_limit) :- person(P), not most(P,run,all,_).
value(shortest_run(P),N) :- least(P,run,all,N).
value(shortest_run(P),1) :- person(P), not least(P,run,all,_).
value(shortest_break(P),N) :- least(P,break,all,N).
value(shortest_break(P),1) :- person(P), not least(P,break,all,_).
value(most_weekends(P),N) :- most(P,weekends,all,N).
value(most_weekends(P),no_limit) :- person(P), not most(P,weekends,all,_).
value(rest(P),seconds(T)) :- least(P,rest,all,T).
value(rest(P),seconds(usual_rest)) :- person(P), not least(P,rest,all,_).
assumption("People rest {} between shifts, unless the task says otherwise.", seconds(usual_rest)) :-
    person(P), not least(P,rest,all,_).
value(last_day(P),0; run(P),0; last_weekend(P),0; weekends(P),0; rested_at(P),0; minutes(P),0) :- person(P).
goal(in_order(P)) :- person(P).

% What is due in a week shrinks by a fifth for each day of leave, and in a week of fewer than five days.
on_leave(P,D) :- leave(P,L), during(L,D,S,E), E-S > 43200, in_rota(D).
week_days(W,M) :- week(_,W), N = #count { D : week(D,W) }, M = #min { N; 5 }.
owes(P) :- given(P,contract,_).
owes(P) :- least(P,_,week,_).
fifths(P,W,F) :- owes(P), week_days(W,M), N = #count { D : on_leave(P,D), week(D,W) }, F = #max { 0; M-N }.
due(P,T*F/300) :- given(P,contract,T), F = #sum { G,W : fifths(P,W,G) }.
init(contracted(P)) :- due(P,_).
value(contract(P),M) :- due(P,M).
assumption("Contracted hours are a target for the whole rota, and no limit. The totals show any difference.") :- due(_,_).
assumption("Each day of leave takes a fifth off that week's hours.") :- owes(P), on_leave(P,_).

is_weekly :- given(_,most(_,week),_).
is_weekly :- given(_,least(_,week),_).
assumption("A week runs for seven days from {}.", day(0)) :- is_weekly, weekday(0,W), W != 0.

% A tally is t(What,When), where When is all, week(W) or day(D).
counted(hours; shifts).
counted(of(X)) :- is(X,shift).
ceiling(P,t(A,all),N) :- most(P,A,all,N), counted(A).
ceiling(P,t(A,week(W)),N) :- most(P,A,week,N), week(_,W).
floor(P,t(A,all),N) :- least(P,A,all,N), counted(A).
floor(P,t(A,week(W)),N*F/5) :- least(P,A,week,N), fifths(P,W,F).
floor(P,t(of(X),day(D)),1) :- works(P,X,L), during(L,D,_,_), in_rota(D).
floor(P,t(shifts,day(D)),1) :- works_any(P,L), during(L,D,_,_), in_rota(D).
keeps(P,T) :- ceiling(P,T,_).
keeps(P,T) :- floor(P,T,_).
keeps(P,T) :- share(P,T,_,_).
tally(T) :- keeps(_,T).
falls_in(D,all; D,week(W); D,day(D)) :- week(D,W).
is_in(X,D,hours; X,D,shifts; X,D,of(X)) :- slot(X,D).
is_in(X,D,weekend_shifts) :- slot(X,D), weekend(D,_).
counts(t(A,B),X,D) :- tally(t(A,B)), is_in(X,D,A), falls_in(D,B).
object(T,tally) :- tally(T).
label(t(A,week(W)),"{} in week {}",A,W+1) :- tally(t(A,week(W))).
init(counts(T,s(X,D))) :- counts(T,X,D).
init(keeps(P,T)) :- keeps(P,T).
value(amount(t(hours,B),s(X,D)),seconds(E-S)) :- counts(t(hours,B),X,D), slot(X,D,S,E).
value(amount(t(A,B),s(X,D)),1) :- counts(t(A,B),X,D), A != hours.
value(total(P,T),0) :- keeps(P,T).
value(ceiling(P,t(hours,B)),seconds(N)) :- ceiling(P,t(hours,B),N).
value(ceiling(P,t(A,B)),N) :- ceiling(P,t(A,B),N), A != hours.
value(ceiling(P,T),no_limit) :- keeps(P,T), not ceiling(P,T,_).
value(floor(P,t(hours,B)),seconds(N)) :- floor(P,t(hours,B),N).
value(floor(P,t(A,B)),N) :- floor(P,t(A,B),N), A != hours.
value(floor(P,T),0) :- keeps(P,T), not floor(P,T,_).

% A fair share goes by contracted hours, and by the days on which one could work such a shift.
shared(t(shifts,all)) :- not uneven.
shared(t(of(X),all)) :- not uneven, slot(X,_), slot(Y,_), X != Y.
shared(t(weekend_shifts,all)) :- not uneven, slot(_,D), weekend(D,_).
part(P,T/3600+1) :- given(P,contract,T).
part(P,M) :- person(P), not given(P,contract,_), M = #max { 1; T/3600+1 : given(_,contract,T) }.
in_share(t(A,all),X,D) :- shared(t(A,all)), is_in(X,D,A).
stake(P,T,H*N) :- shared(T), part(P,H), N = #count { D : in_share(T,X,D), not barred(P,X,D) }, N > 0.
stakes(T,S) :- shared(T), S = #sum { N,P : stake(P,T,N) }.
demand(T,S) :- shared(T), S = #sum { N,X,D : in_share(T,X,D), asked_all(X,D,N) }.
share(P,T,Q*N/S,(Q*N+S-1)/S) :- stake(P,T,N), stakes(T,S), demand(T,Q).
init(shares(P,T)) :- share(P,T,_,_).
value(low_share(P,T),A; high_share(P,T),B) :- share(P,T,A,B).
assumption("Shifts of each kind, and those at weekends, are shared as evenly as the rest allows.") :- not uneven.

% A wish is w(Person,Sense,Shift,Day), and its shift may be `any`.
wishes(P,off,any,L,1) :- wants_off(P,L).                  wishes(P,off,any,L,N) :- wants_off_weighed(P,L,N).
wishes(P,on,any,L,1) :- wants_day(P,L).                   wishes(P,on,any,L,N) :- wants_day_weighed(P,L,N).
wishes(P,on,X,L,1) :- wants(P,X,L).                       wishes(P,on,X,L,N) :- wants_weighed(P,X,L,N).
wishes(P,off,X,L,1) :- avoids(P,X,L).                     wishes(P,off,X,L,N) :- avoids_weighed(P,X,L,N).
weighs(w(P,Z,X,D),N) :- wishes(P,Z,X,L,N), during(L,D,_,_), in_rota(D), N > 0.
weighs(w(P,off,X,D),1) :- dislikes(P,X), slot(X,D).
wish(W,M) :- weighs(W,_), M = #max { N : weighs(W,N) }.
object(W,wish) :- wish(W,_).
label(w(P,off,any,D),"{} would like {} off",P,day(D)) :- wish(w(P,off,any,D),_).
label(w(P,on,any,D),"{} would like to work on {}",P,day(D)) :- wish(w(P,on,any,D),_).
label(w(P,off,X,D),"{} would rather not work {} on {}",P,X,day(D)) :- wish(w(P,off,X,D),_), X != any.
label(w(P,on,X,D),"{} would like to work {} on {}",P,X,day(D)) :- wish(w(P,on,X,D),_), X != any.
init(touches(P,s(X,D),w(P,Z,X,D))) :- wish(w(P,Z,X,D),_), slot(X,D).
init(touches(P,s(X,D),w(P,Z,any,D))) :-
    wish(w(P,Z,any,D),_), wishes(P,Z,any,L,_), during(L,D,A,B), slot(X,D,S,E), A < E, S < B.
value(price(w(P,off,X,D)),N) :- wish(w(P,off,X,D),N).
value(price(w(P,on,X,D)),-N) :- wish(w(P,on,X,D),N).

% The cost of the empty rota. It is added up in sixtieths, which `seconds` turns into wholes.
owed(60*C*N,n(X,K,D)) :- need(X,K,D,N), short_cost(C), C <= heaviest.
owed(60*N,w(P,on,X,D)) :- wish(w(P,on,X,D),N), N <= heaviest.
owed(M,P) :- due(P,M).
owed(3*A*(A+1),(P,T)) :- share(P,T,A,_).
value(total_cost,seconds(S)) :- S = #sum { N,K : owed(N,K) }.

once(L) :- away(_,L).
once(L) :- not_then(_,_,L).
once(L) :- works(_,_,L).
once(L) :- works_any(_,L).
once(L) :- wishes(_,_,_,L,_).
assumption("In leave and wishes, a weekday such as Monday is the first one. For all of them, write Mondays.") :-
    once(L), weekly(L,D,_,_), in_rota(D), not during(L,D,_,_).
matters(P,L) :- not_then(P,_,L).
matters(P,L) :- works(P,_,L).
matters(P,L) :- works_any(P,L).
matters(P,L) :- wishes(P,_,_,L,_).
is_inside(L) :- once(L), during(L,D,_,_), in_rota(D).
question("A day that is given for {all} is not in the rota. Which day is meant?", P) :-
    matters(P,L), not is_inside(L), in_rota(_).
assumption("Some time off that is given for {all} is not in the rota.", P) :- away(P,L), not is_inside(L), in_rota(_),
    not has_no_end(L).
has_no_end(L) :- during(L,_,S,E), E - S > 1000 * 86400.

question("Who is on the staff?") :- not person(_).
question("Is {all} on the staff? The list of the staff does not say so.", P) :- staff(_), person(P), not staff(P).
question("Which shifts are there?") :- not is(_,shift).
question("How many days or weeks does the rota last?") :- not length(_), not months(_).
question("How many days or weeks does the rota last?") :- length(0).
question("How many days or weeks does the rota last?") :- lasts(T), T \ 86400 != 0.
question("On which date does the rota end? Say \"the rota ends on ...\".") :- months(_), not length(_).
question("How long does the rota last: {} or {} days?", M, N) :- length(M), length(N), M < N.
question("The rota lasts {} days, and the limit is {}. Can it be split?", N, most_days) :- length(N), N > most_days.
question("On which day does the rota start?") :- first_day_unknown.
question("From when to when does {all} run?", X) :- is(X,shift), not runs(X,_).
question("From when to when does {all} run?", X) :- hours(X,D,S,E), calendar_day(D,_,S,E), runs(X,L), member(L,(_,0,86400)).
question("{all} has two sets of hours on one day. Which holds? A split shift needs two names.", X) :-
    hours(X,D,S,E), hours(X,D,A,B), (S,E) < (A,B).
question("How many people does {all} need?", X) :- is(X,shift), not usual(X,_,_), not said_of(X,_,_,_).
question("{} needs people on {}, but does not run then. When does it run?", X, day(D)) :-
    asked_all(X,D,_), runs(X,_), not hours(X,D,_,_).
assumption("{all} is not staffed on the days for which no number is given.", X) :- hours(X,D,_,_), not stated(X,_,D,_).
question("How many does {} need: {} or {}?", X, M, N) :- stated(X,K,D,M), stated(X,K,D,N), M < N.
question("Who has the skill {all}?", K) :- need(_,K,_,_), K != anyone, not skilled(_,K).
question("For how long a week is {} contracted: {} or {}?", P, seconds(S), seconds(T)) :-
    given(P,contract,S), given(P,contract,T), S < T.
question("What does a missing person cost: {} or {}?", M, N) :- short_cost(M), short_cost(N), M < N.
question("What does an extra person cost: {} or {}?", M, N) :- extra_cost(M), extra_cost(N), M < N.
weight(N) :- short_cost(N).
weight(N) :- extra_cost(N).
weight(N) :- wish(_,N).
question("The limit for a weight or a cost is {}. Can {} be less?", heaviest, N) :- weight(N), N > heaviest.
