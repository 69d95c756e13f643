(define (problem task)
  (:domain logistics)
  (:objects
    cork - city
    museum cork-airport - place
    harp - package
    bergen-airport - place
    the-truck - truck
    the-plane - plane
    the-city-of-bergen-airport - city)
  (:init
    (airport bergen-airport)
    (airport cork-airport)
    (at harp museum)
    (at the-plane bergen-airport)
    (at the-truck cork-airport)
    (in-city bergen-airport the-city-of-bergen-airport)
    (in-city cork-airport cork)
    (in-city museum cork))
  (:goal (and (at harp bergen-airport))))
