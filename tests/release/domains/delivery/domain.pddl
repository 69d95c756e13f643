; Robots carry items between rooms.
; A robot's load is counted with objects, which keeps the domain within STRIPS, so every planner takes it.
(define (domain delivery)
  (:requirements :strips :typing)
  (:types robot item room load)
  (:predicates
    (robot-at ?robot - robot ?room - room)
    (item-at ?item - item ?room - room)
    (carrying ?robot - robot ?item - item)
    (door ?from - room ?to - room)
    (has-load ?robot - robot ?load - load)
    (can-add ?robot - robot ?load - load ?heavier - load)) ; one more item is within the robot's capacity

  (:action move
    :parameters (?robot - robot ?from - room ?to - room)
    :precondition (and (robot-at ?robot ?from) (door ?from ?to))
    :effect (and (robot-at ?robot ?to) (not (robot-at ?robot ?from))))

  (:action pick
    :parameters (?robot - robot ?item - item ?room - room ?before - load ?after - load)
    :precondition (and (robot-at ?robot ?room) (item-at ?item ?room)
                       (has-load ?robot ?before) (can-add ?robot ?before ?after))
    :effect (and (carrying ?robot ?item) (not (item-at ?item ?room))
                 (has-load ?robot ?after) (not (has-load ?robot ?before))))

  (:action drop
    :parameters (?robot - robot ?item - item ?room - room ?before - load ?after - load)
    :precondition (and (robot-at ?robot ?room) (carrying ?robot ?item)
                       (has-load ?robot ?before) (can-add ?robot ?after ?before))
    :effect (and (item-at ?item ?room) (not (carrying ?robot ?item))
                 (has-load ?robot ?after) (not (has-load ?robot ?before)))))
