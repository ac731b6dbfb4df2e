import { testTodoMvc } from './todomvc.js';

testTodoMvc('vanillajs', 'backbone', 'angularjs', 'vue');
