; domain.pddl with costs, for tasks that give distances or ask for the soonest finish. The actions are the same.
(define (domain delivery-distances)
  (:requirements :strips :typing :action-costs)
  (:types robot item room load)
  (:predicates
    (robot-at ?robot - robot ?room - room)
    (item-at ?item - item ?room - room)
    (carrying ?robot - robot ?item - item)
    (door ?from - room ?to - room)
    (has-load ?robot - robot ?load - load)
    (can-add ?robot - robot ?load - load ?heavier - load)
    (shares-work ?robot - robot)) ; with this, llmp aims at the soonest finish, and a step lasts as long as it costs
  (:functions (move-cost ?from - room ?to - room) (handling-cost) (total-cost))

  (:action move
    :parameters (?robot - robot ?from - room ?to - room)
    :precondition (and (robot-at ?robot ?from) (door ?from ?to))
    :effect (and (robot-at ?robot ?to) (not (robot-at ?robot ?from))
                 (increase (total-cost) (move-cost ?from ?to))))

  (:action pick
    :parameters (?robot - robot ?item - item ?room - room ?before - load ?after - load)
    :precondition (and (robot-at ?robot ?room) (item-at ?item ?room)
                       (has-load ?robot ?before) (can-add ?robot ?before ?after))
    :effect (and (carrying ?robot ?item) (not (item-at ?item ?room))
                 (has-load ?robot ?after) (not (has-load ?robot ?before))
                 (increase (total-cost) (handling-cost))))

  (:action drop
    :parameters (?robot - robot ?item - item ?room - room ?before - load ?after - load)
    :precondition (and (robot-at ?robot ?room) (carrying ?robot ?item)
                       (has-load ?robot ?before) (can-add ?robot ?after ?before))
    :effect (and (item-at ?item ?room) (not (carrying ?robot ?item))
                 (has-load ?robot ?after) (not (has-load ?robot ?before))
                 (increase (total-cost) (handling-cost)))))
