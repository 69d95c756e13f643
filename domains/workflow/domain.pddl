; Open-ended work: each step needs some results, and gives one.
(define (domain llmp-workflow)
  (:requirements :typing :negative-preconditions :disjunctive-preconditions :universal-preconditions :action-costs)
  (:types
    step result criterion - object
    tool thought - step)
  (:predicates
    (needs ?step - step ?result - result)
    (gives ?step - step ?result - result)
    (judged-by ?thought - thought ?criterion - criterion)
    (made ?result - result)
    (met ?criterion - criterion))
  (:functions
    (effort ?step - step) - number
    (total-cost) - number)

  (:action call
    :parameters (?tool - tool ?result - result)
    :precondition (and
      (gives ?tool ?result)
      (not (made ?result))
      (forall (?input - result) (imply (needs ?tool ?input) (made ?input))))
    :effect (and (made ?result) (increase (total-cost) (effort ?tool))))

  ; A model works towards the result with tools of its own, until its answer meets the criterion.
  (:action think
    :parameters (?thought - thought ?result - result ?criterion - criterion)
    :precondition (and
      (gives ?thought ?result)
      (judged-by ?thought ?criterion)
      (not (made ?result))
      (forall (?input - result) (imply (needs ?thought ?input) (made ?input))))
    :effect (and (made ?result) (met ?criterion) (increase (total-cost) (effort ?thought)))))
