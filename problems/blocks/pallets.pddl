(define (problem task)
  (:domain blocks)
  (:objects
    p1 p2 p3 p4 - block)
  (:init
    (clear p3)
    (holding p4)
    (on p2 p1)
    (on p3 p2)
    (on-table p1))
  (:goal (and (on p1 p3) (on p3 p4) (on-table p4))))
