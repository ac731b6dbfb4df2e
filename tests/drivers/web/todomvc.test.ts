import { testTodoMvc } from './todomvc.js';

testTodoMvc('react');
